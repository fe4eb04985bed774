UNWIND $users AS row
MATCH (user:User {cotide: true}) WHERE elementId(user) = row[0]
SET user.name = row[1], user.account = row[2], user.handles = row[3],
    user.namedAt = CASE WHEN row[4] IS NOT NULL THEN datetime.fromEpoch(row[4], row[5]) END
