// The time of the first post or interaction in the range, in seconds since 1970.
CALL () {
  MATCH (post:Post) WHERE $start <= post.at < $end
  RETURN post.at AS at ORDER BY at LIMIT 1
  UNION ALL
  MATCH ()-[link:INTERACTED]->() WHERE $start <= link.at < $end
  RETURN link.at AS at ORDER BY at LIMIT 1
}
RETURN min(at).epochSeconds AS seconds
