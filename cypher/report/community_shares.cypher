MATCH (state:CommunityState {cotide: 'run ' + $run})
WHERE state.community IN $communities AND state.epoch IN $epochs AND state.size > 0
RETURN state.community AS community, state.epoch AS epoch,
  [(state)-[share:DISCUSSES]->(subject:TopicState) | [subject.topic, share.weight]] AS topics,
  [(state)-[link:LINKS_TO]->(person:User) | [elementId(person), link.weight]] AS links
ORDER BY community, epoch
