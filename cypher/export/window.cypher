// The time that the run covers: its epochs, less the days before --since and after --until.
MATCH (run:Run {cotide: 'run ' + $run})-[:HAS_EPOCH]->(period:Epoch)
WITH run, min(period.start) AS start, max(period.end) AS end
WITH start, end,
  CASE WHEN run.since IS NULL THEN start ELSE datetime({date: date(run.since), timezone: run.timezone}) END AS since,
  CASE WHEN run.until IS NULL THEN end
    ELSE datetime({date: date(run.until) + duration('P1D'), timezone: run.timezone}) END AS until
RETURN datetime({datetime: CASE WHEN since > start THEN since ELSE start END, timezone: 'Z'}) AS start,
  datetime({datetime: CASE WHEN until < end THEN until ELSE end END, timezone: 'Z'}) AS end
