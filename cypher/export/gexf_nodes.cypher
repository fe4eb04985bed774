MATCH (person:User)
WITH person, COLLECT {
  MATCH (person)-[member:MEMBER_OF {primary: true}]->(state:CommunityState {cotide: 'run ' + $run})
  RETURN [state.epoch, state.community, member.active] ORDER BY state.epoch
} AS memberships
WHERE size(memberships) > 0
RETURN toString(person.id) AS id, coalesce(toStringOrNull(person.name), toString(person.id)) AS name, memberships,
  COLLECT {
    MATCH (person)-[interest:INTERESTED_IN]->(state:TopicState {cotide: 'run ' + $run})
    WITH state.epoch AS epoch, max([interest.weight, state.topic]) AS leading
    RETURN [epoch, leading[1]] ORDER BY epoch
  } AS topics
