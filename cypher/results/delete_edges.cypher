UNWIND $elements AS element
MATCH ()-[edge]->() WHERE elementId(edge) = element AND edge.cotide
DELETE edge
