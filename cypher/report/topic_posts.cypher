// The most telling post of each epoch, from the epochs in which the topic was most popular.
UNWIND $topics AS topic
MATCH (:Topic {cotide: 'run ' + $run, id: topic})<-[:STATE_OF]-(state:TopicState)
CALL (state) {
  MATCH (state)<-[about:ABOUT]-(post:Post)
  WITH post ORDER BY about.weight DESC, post.id
  WITH collect(post) AS posts
  UNWIND range(0, size(posts) - 1) AS rank
  RETURN posts[rank] AS post, rank
}
WITH topic, state, post ORDER BY rank, state.popularity DESC
WITH topic, collect({post: post, epoch: state.epoch})[..$top] AS chosen
UNWIND chosen AS one
WITH topic, one.epoch AS epoch, one.post AS post
RETURN topic AS id, epoch, left(toStringOrNull(post.text), $length) AS text,
  [(author:User)-[:POSTED]->(post) | toString(coalesce(author.name, author.id))][0] AS user
ORDER BY id, epoch
