UNWIND $elements AS element
MATCH (source)-[link]->() WHERE elementId(link) = element
RETURN collect([
  toString(source.id), link.cotideParent, elementId(source), link.kind, link.weight, link.post, link.row,
  (link.at.epochMillis - link.at.millisecond) * 1000 + link.at.microsecond, coalesce(link.cotideLoads, [])
]) AS links
