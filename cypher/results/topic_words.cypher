// A topic's words in the epoch in which it was most popular.
MATCH (state:TopicState {run: $run, topic: $topic}) WHERE state.cotide IS NOT NULL
RETURN state.words AS words ORDER BY state.popularity DESC LIMIT 1
