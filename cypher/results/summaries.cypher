// The parts of every summary that a run has stored whole, by the fingerprint of its data.
MATCH (part:CotideCheckpoint) WHERE part.fingerprint STARTS WITH 'summary '
WITH part, split(part.cotideKey, '/') AS key ORDER BY toInteger(key[2])
WITH part.cotide AS owner, key[1] AS epoch, part.fingerprint AS fingerprint, part.parts AS count,
  collect(elementId(part)) AS parts
WHERE size(parts) = count
RETURN collect([fingerprint, parts]) AS summaries
