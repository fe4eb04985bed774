// Grouping within each source keeps the server from holding every pair at once.
MATCH (source:User) WHERE EXISTS { (source)-[:MEMBER_OF]->(:CommunityState {cotide: 'run ' + $run}) }
CALL (source) {
  MATCH (source)-[link:INTERACTED]->(target:User) WHERE $start <= link.at < $end
  WITH target, collect([link.at.epochSeconds, coalesce(toFloatOrNull(link.weight), 1.0)]) AS links
  WHERE EXISTS { (target)-[:MEMBER_OF]->(:CommunityState {cotide: 'run ' + $run}) }
  RETURN target, links
}
RETURN toString(source.id) AS source, toString(target.id) AS target, links
