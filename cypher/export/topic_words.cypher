MATCH (state:TopicState {cotide: 'run ' + $run})
UNWIND range(0, size(state.words) - 1) AS place
RETURN state.run AS run, state.epoch AS epoch, state.topic AS topic, place + 1 AS rank,
  state.words[place] AS word, state.weights[place] AS weight
ORDER BY epoch, topic, rank
