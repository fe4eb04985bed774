UNWIND $elements AS element
MATCH (waiting:CotideWaiting)-[:COTIDE_SENT_BY]->(source) WHERE elementId(waiting) = element
RETURN collect([element, [
  waiting.key, waiting.parent, elementId(source), waiting.kind, waiting.weight, waiting.post, waiting.row,
  (waiting.at.epochMillis - waiting.at.millisecond) * 1000 + waiting.at.microsecond, coalesce(waiting.cotideLoads, [])
]]) AS links
