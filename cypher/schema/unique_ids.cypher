// Only for a database with no users or posts yet: others' data is not bound by cotide's rules.
CREATE CONSTRAINT cotide_user_id IF NOT EXISTS FOR (n:User) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT cotide_post_id IF NOT EXISTS FOR (n:Post) REQUIRE n.id IS UNIQUE
