MATCH (node:Run|Event|CotideDraft|CotideCheckpoint) WHERE node.cotide IS NOT NULL
WITH DISTINCT node.cotide AS owner ORDER BY owner
RETURN collect(owner) AS owners
