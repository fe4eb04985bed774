// The edges from these result nodes to others.
UNWIND $elements AS element
MATCH (start) WHERE elementId(start) = element
MATCH (start)-[edge:HAS_EPOCH|NEXT|IN_EPOCH|STATE_OF|EVOLVES_TO|DISCUSSES|TALKS_TO {cotide: true}]->(end)
RETURN collect([element, type(edge), elementId(end), elementId(edge), properties(edge)]) AS edges
