UNWIND $rows AS row
MATCH (node) WHERE elementId(node) = row[0] AND node.cotide IS NOT NULL
SET node += row[1]
