MATCH (user:User) WHERE elementId(user) = $element
CALL (user) {
  MATCH (user)-[:POSTED]->(post:Post) RETURN post.at AS at
  UNION ALL
  MATCH (user)-[link:INTERACTED]-() RETURN link.at AS at
  UNION ALL
  // Results may have learnt from posts that have since been deleted.
  MATCH (user)-[{cotide: true}]-(state:TopicState|CommunityState|EventState) RETURN state.start AS at
}
WITH at WHERE at IS :: ZONED DATETIME
RETURN min(at) AS at
