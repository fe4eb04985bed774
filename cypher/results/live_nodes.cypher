MATCH (node:Run|Epoch|Topic|TopicState|Community|CommunityState|Event|EventState|Selection|CotideCheckpoint)
WHERE node.cotide = $owner
RETURN collect([elementId(node), node.cotideKey, CASE WHEN node:CotideCheckpoint THEN node.fingerprint END]) AS nodes
