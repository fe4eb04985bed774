MATCH (period:Epoch {cotide: 'run ' + $run})
RETURN period.index AS index, period.label AS label, period.start AS start, period.end AS end,
  period.posts AS posts, period.links AS links, period.users AS users
ORDER BY index
