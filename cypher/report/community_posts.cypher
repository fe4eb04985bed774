// Of the topics' telling posts, those that members wrote on what their community discussed most.
MATCH (subject:TopicState {cotide: 'run ' + $run}) WHERE subject.epoch IN $epochs
MATCH (subject)<-[about:ABOUT]-(post:Post)<-[:POSTED]-(author:User)
MATCH (author)-[:MEMBER_OF {primary: true}]->(state:CommunityState)-[share:DISCUSSES]->(subject)
WHERE state.community IN $communities
WITH state, share, {post: post, author: author, epoch: state.epoch} AS one ORDER BY about.weight DESC, post.id
WITH state, share, collect(one)[0] AS one ORDER BY share.weight DESC
WITH state.community AS id, collect(one)[..$top] AS chosen
UNWIND chosen AS one
RETURN id, one.epoch AS epoch, left(toStringOrNull(one.post.text), $length) AS text,
  toString(coalesce(one.author.name, one.author.id)) AS user
ORDER BY id, epoch
