MATCH (node:Epoch|EventState) WHERE node.cotide = $owner AND node.end > $at
RETURN min(coalesce(node.index, node.epoch)) AS epoch
