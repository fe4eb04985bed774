UNWIND $rows AS row
MATCH ()-[edge]->() WHERE elementId(edge) = row[0] AND edge.cotide
SET edge += row[1]
