// A plan made while the graph was small would scan an index for each batch.
CALL () {
  UNWIND $posts AS post
  MATCH (source)-[link:INTERACTED {post: post}]->(target) USING INDEX SEEK link:INTERACTED(post)
  RETURN source, link, target
  UNION ALL
  UNWIND $rows AS row
  MATCH (source)-[link:INTERACTED {row: row}]->(target) USING INDEX SEEK link:INTERACTED(row)
  RETURN source, link, target
}
RETURN collect([
  elementId(source), elementId(target), link.kind, link.weight, link.post, link.row,
  CASE WHEN link.at IS :: ZONED DATETIME THEN (link.at.epochMillis - link.at.millisecond) * 1000 + link.at.microsecond END,
  link {.*, at: null}, elementId(link)
]) AS links
