// Takes the user's names out of communities' leaders and labels, and out of cotide's copies of the labels.
MATCH (user:User) WHERE elementId(user) = $element
WITH [toLower(toString(user.id)), toLower(coalesce(toStringOrNull(user.name), toString(user.id)))]
  + CASE WHEN user.cotide THEN coalesce(user.handles, []) ELSE [] END AS names
MATCH (node:Community|CommunityState|CotideRetired) WHERE node.cotide IS NOT NULL
  AND any(leader IN node.leaders WHERE toLower(leader) IN names)
WITH node, [leader IN node.leaders WHERE NOT toLower(leader) IN names] AS leaders
WITH node, leaders, coalesce(node.label <> node.cotideLabel, false) AS relabelled, coalesce(
  reduce(label = head(leaders), leader IN tail(leaders) | label + ', ' + leader),
  'community ' + coalesce(node.community, node.id)
) AS label
SET node.leaders = leaders, node.cotideLabel = label,
  node.label = CASE WHEN relabelled THEN node.label ELSE label END
