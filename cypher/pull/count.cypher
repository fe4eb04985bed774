RETURN
  COUNT { MATCH (post:Post) WHERE $start <= post.at < $end } AS posts,
  COUNT { MATCH ()-[link:INTERACTED]->() WHERE $start <= link.at < $end } AS links
