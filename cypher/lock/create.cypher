UNWIND $names AS name
OPTIONAL MATCH (existing:CotideLock {name: name})
WITH name WHERE existing IS NULL
MERGE (:CotideLock {name: name})
