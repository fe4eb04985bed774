MATCH (state:TopicState {cotide: 'run ' + $run})<-[about:ABOUT]-(post:Post)
RETURN state.run AS run, state.epoch AS epoch, state.topic AS topic, toString(post.id) AS post,
  [(author:User)-[:POSTED]->(post) | toString(author.id)][0] AS user, about.weight AS weight,
  toStringOrNull(post.text) AS text
ORDER BY epoch, topic, weight DESC, post
