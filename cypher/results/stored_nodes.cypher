// In the order given; a node that has just been deleted gives an empty map.
UNWIND $elements AS element
OPTIONAL MATCH (node) WHERE elementId(node) = element
RETURN collect(coalesce(properties(node), {})) AS nodes
