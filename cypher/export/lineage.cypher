MATCH (parent:CommunityState {cotide: 'run ' + $run})-[step:EVOLVES_TO]->(state:CommunityState)
RETURN state.run AS run, parent.epoch AS parentEpoch, parent.community AS parent, state.epoch AS epoch,
  state.community AS community, step.members AS members, step.topicSimilarity AS topicSimilarity,
  step.linkSimilarity AS linkSimilarity
ORDER BY epoch, community, parent
