UNWIND $replies AS reply
MATCH (waiting:CotideWaiting)-[:COTIDE_SENT_BY]->(source) WHERE elementId(waiting) = reply[0]
MATCH (target:User)-[:POSTED]->(:Post {id: reply[1]})
RETURN collect([
  elementId(source), elementId(target), waiting.kind, waiting.weight, waiting.post, waiting.row,
  waiting.at.epochSeconds * 1000000 + waiting.at.microsecond
]) AS links, collect(DISTINCT reply[0]) AS resolved
