// A plan made while the graph was small would scan an index for each batch.
CALL () {
  UNWIND $posts AS post
  MATCH (source)-[link:INTERACTED {post: post}]->(target) USING INDEX SEEK link:INTERACTED(post)
  RETURN [post, link.kind, elementId(source), elementId(target)] AS found
  UNION ALL
  UNWIND $rows AS row
  MATCH (source)-[link:INTERACTED {row: row}]->(target) USING INDEX SEEK link:INTERACTED(row)
  RETURN [row, link.kind, elementId(source), elementId(target)] AS found
}
RETURN collect(found) AS links
