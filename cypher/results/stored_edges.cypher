// For each state, in the order given, its edges of one type to users or posts.
UNWIND $states AS element
RETURN collect(COLLECT {
  MATCH (state) WHERE elementId(state) = element
  MATCH (state)-[edge]-(other) WHERE type(edge) = $type AND edge.cotide
  RETURN [toString(other.id), elementId(edge), [name IN $names | edge[name]]]
}) AS states
