UNWIND range(0, size($starts) - 1) AS i
MATCH (start) WHERE elementId(start) = $starts[i]
MATCH (end) WHERE elementId(end) = $ends[i]
CREATE (start)-[edge:$($types[i])]->(end)
SET edge = $properties[i], edge.cotide = true
