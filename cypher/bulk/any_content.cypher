// Anything but the locks and the format's number, which cotide writes again when it needs them.
RETURN EXISTS {
  MATCH (node)
  WHERE EXISTS { (node)--() } OR NOT (
    labels(node) = ['CotideLock']
    OR labels(node) = ['CotideStore'] AND all(key IN keys(node) WHERE key IN ['name', 'format'])
  )
} AS any
