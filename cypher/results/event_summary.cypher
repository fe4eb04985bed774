MATCH (state:EventState)-[:STATE_OF]->(:Event {name: $event, cotide: $owner})
RETURN state.epoch AS epoch, state.label AS label, state.posts AS posts,
  round(state.popularity, 4) AS popularity, state.words[..8] AS words
ORDER BY epoch
