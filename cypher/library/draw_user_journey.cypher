// User journey: communities and main topics
WITH
  null AS run,  // a run's name; null is the run fitted last
  null AS user  // a handle or id, in any letter case; null is a leader of the largest community
MATCH (store:CotideStore)
WITH *, 'run ' + coalesce(run, store.shownRun) AS owner
WITH *, coalesce(toString(user), COLLECT {
  MATCH (largest:CommunityState {cotide: owner})
  RETURN largest.leaders[0] ORDER BY largest.activeSize DESC, largest.epoch LIMIT 1
}[0]) AS handle
MATCH (person:User)
WHERE toLower(handle) IN [toLower(toStringOrNull(person.id)), toLower(toStringOrNull(person.name))]
WITH * ORDER BY toStringOrNull(person.id) = handle DESC LIMIT 1
MATCH path = (person)-[edge:MEMBER_OF|INTERESTED_IN]->(:CommunityState|TopicState {cotide: owner})
WHERE coalesce(edge.primary, edge.weight >= 0.25)
RETURN path
