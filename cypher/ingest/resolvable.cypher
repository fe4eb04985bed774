MATCH (waiting:CotideWaiting)
WHERE EXISTS { (:User)-[:POSTED]->(:Post {id: waiting.parent}) }
RETURN collect([elementId(waiting), waiting.parent]) AS replies
