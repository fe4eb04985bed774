// The time of the last post or interaction in the range, in seconds since 1970.
CALL () {
  MATCH (post:Post) WHERE $start <= post.at < $end
  RETURN post.at AS at ORDER BY at DESC LIMIT 1
  UNION ALL
  MATCH ()-[link:INTERACTED]->() WHERE $start <= link.at < $end
  RETURN link.at AS at ORDER BY at DESC LIMIT 1
}
RETURN max(at).epochSeconds AS seconds
