MATCH (state:TopicState {cotide: 'run ' + $run})<-[interest:INTERESTED_IN]-(person:User)
RETURN state.run AS run, state.epoch AS epoch, toString(person.id) AS user, state.topic AS topic,
  interest.weight AS weight
