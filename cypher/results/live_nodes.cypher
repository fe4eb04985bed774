MATCH (node:Run|Epoch|Topic|TopicState|Community|CommunityState|Event|EventState|Selection|CotideCheckpoint)
WHERE node.cotide = $owner
RETURN collect([elementId(node), node.cotideKey, node.fingerprint, node.nodes]) AS nodes
