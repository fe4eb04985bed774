MATCH (user:User)-[link:INTERACTED]->(receiver:User)
USING INDEX link:INTERACTED(at)
WHERE $start <= link.at < $end
WITH user, link, receiver, coalesce(
  COLLECT { MATCH (carrier:Post {id: link.post}) USING INDEX carrier:Post(id) RETURN carrier }[0], link
) AS post
WHERE $where
WITH user, link, receiver WHERE toStringOrNull(user.id) IS NOT NULL AND toStringOrNull(receiver.id) IS NOT NULL
RETURN collect([
  toString(user.id), toString(receiver.id),
  (link.at.epochMillis - link.at.millisecond) * 1000 + link.at.microsecond,
  toStringOrNull(link.kind), coalesce(toFloatOrNull(link.weight), 1.0), toStringOrNull(link.post)
] + [key IN $keys | link[key]]) AS rows
