MATCH (run:Run) WHERE run.cotide = 'run ' + run.name
RETURN run.name AS name, EXISTS { (:CotideStore {shownRun: run.name}) } AS shown
ORDER BY name
