MATCH (user:User) WHERE user[$property] IS NOT NULL OR user[$copy] IS NOT NULL
RETURN collect([elementId(user), user[$property], user[$copy]]) AS users
