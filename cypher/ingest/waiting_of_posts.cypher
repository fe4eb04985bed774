MATCH (source:User)-[:POSTED]->(post:Post) WHERE post.id IN $posts
WITH DISTINCT source
MATCH (waiting:CotideWaiting)-[:COTIDE_SENT_BY]->(source) WHERE waiting.post IN $posts
RETURN collect([
  waiting.key, waiting.parent, elementId(source), waiting.kind, waiting.weight, waiting.post, waiting.row,
  (waiting.at.epochMillis - waiting.at.millisecond) * 1000 + waiting.at.microsecond, coalesce(waiting.cotideLoads, [])
]) AS links
