CALL () {
  MATCH (source)-[link:INTERACTED]->(target) WHERE link.post IN $posts
  RETURN [link.post, link.kind, elementId(source), elementId(target)] AS found
  UNION ALL
  MATCH (source)-[link:INTERACTED]->(target) WHERE link.row IN $rows
  RETURN [link.row, link.kind, elementId(source), elementId(target)] AS found
}
RETURN collect(found) AS links
