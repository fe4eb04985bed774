MATCH (user:User) WHERE elementId(user) = $element
WITH [toLower(coalesce(toStringOrNull(user.name), toString(user.id)))]
  + CASE WHEN user.cotide THEN coalesce(user.handles, []) ELSE [] END AS names
MATCH (node:Community|CommunityState) WHERE node.cotide IS NOT NULL
  AND any(leader IN node.leaders WHERE toLower(leader) IN names)
WITH node, [leader IN node.leaders WHERE NOT toLower(leader) IN names] AS leaders
SET node.leaders = leaders, node.label = coalesce(
  reduce(label = head(leaders), leader IN tail(leaders) | label + ', ' + leader),
  'community ' + coalesce(node.community, node.id)
)
