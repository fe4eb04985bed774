UNWIND $nodes AS properties
CREATE (node:CotideDraft)
SET node = properties
RETURN collect(elementId(node)) AS elements
