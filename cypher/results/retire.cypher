// Labels hide a node from every query at once; its many edges from users go later, in batches.
UNWIND $nodes AS row
MATCH (node) WHERE elementId(node) = row[0]
REMOVE node:$(row[1])
SET node:CotideDraft
WITH node
MATCH (node)-[edge:HAS_EPOCH|NEXT|IN_EPOCH|STATE_OF|EVOLVES_TO|DISCUSSES {cotide: true}]-()
DELETE edge
