MATCH (sender:User)-[link:INTERACTED]->(receiver:User)
USING INDEX link:INTERACTED(at)
WHERE $start <= link.at < $end
WITH link, toStringOrNull(sender.id) AS source, toStringOrNull(receiver.id) AS target
WHERE source IS NOT NULL AND target IS NOT NULL
RETURN collect(source) AS sources, collect(target) AS targets,
  collect(coalesce(toFloatOrNull(link.weight), 1.0)) AS weights,
  collect(coalesce(toStringOrNull(link.post), '')) AS link_posts,
  collect(coalesce(link.kind = 'repost', false)) AS reposts
