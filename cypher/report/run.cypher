MATCH (run:Run {cotide: 'run ' + $run})
RETURN run.name AS name, run.model AS model, run.epoch AS unit
