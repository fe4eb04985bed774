MATCH (state:CommunityState {cotide: 'run ' + $run})-[link:LINKS_TO]->(person:User)
RETURN state.run AS run, state.epoch AS epoch, state.community AS community, toString(person.id) AS user,
  link.weight AS weight
