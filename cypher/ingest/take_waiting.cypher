UNWIND $replies AS reply
MATCH (waiting:CotideWaiting)-[:COTIDE_SENT_BY]->(source) WHERE elementId(waiting) = reply[0]
MATCH (target:User)-[:POSTED]->(:Post {id: reply[1]})
WITH waiting, [
  elementId(source), elementId(target), waiting.kind, waiting.weight, waiting.post, waiting.row,
  waiting.at.epochSeconds * 1000000 + waiting.at.microsecond
] AS link
DETACH DELETE waiting
RETURN collect(link) AS links
