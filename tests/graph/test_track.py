from tests.graph.corpus import FIT, STORM, TRACK, posts
from tests.graph.snapshots import snapshot

SEEDS = "MATCH (e:Event {name: $name}) RETURN e.seeds"


def test_events_are_kept_apart_and_keep_their_words(cotide, load, cypher):
    load(posts(0, 1))
    assert [row["posts"] > 0 for row in cotide.rows(*TRACK)] == [False, True]
    cotide.run("track", "the `bake`", "--words", "bread", "--epoch", "month")
    assert set(cypher("MATCH (s:EventState)-[:STATE_OF]->(e:Event) RETURN e.name, s.label")) == {
        ("storm", "2024-01-01"),
        ("storm", "2024-01-08"),
        ("the `bake`", "2024-01"),
    }
    assert cypher("MATCH (u:User {id: 'cook0'}) RETURN u['interest_the `bake`'] > 0") == [(True,)]
    assert "Fitted 0 of 2" in cotide.run("track", "storm").err
    assert "add --replace" in cotide.error("track", "storm", "--words", "thunder")
    cotide.run("track", "storm", "--words", "thunder", "--replace")
    assert cypher(SEEDS, name="storm") == [(["thunder"],)]


def test_words_that_never_occur_change_nothing(cotide, load, database):
    load(posts(1))
    assert "No post has: hail." in cotide.run("track", "storm", "--words", "storm,hail").err
    before = snapshot(database)
    assert "no post has 'hail'" in cotide.error("track", "other", "--words", "hail")
    assert "no post has 'hail'" in cotide.error("track", "storm", "--words", "hail", "--replace")
    assert "needs a seed" in cotide.error("track", "other", "--words", " , ")
    assert "--words" in cotide.error("track", "other")
    assert snapshot(database) == before


def test_an_event_starts_from_a_topic_and_follows_its_runs_epochs(cotide, load, cypher):
    load(posts(0, 1))
    assert "run cotide fit first" in cotide.error("track", "it", "--topic", 0)
    cotide.run(*FIT)
    assert "has no topic 99" in cotide.error("track", "it", "--topic", 99)
    [(topic, words)] = cypher(
        "MATCH (s:TopicState) RETURN s.topic, s.words ORDER BY s.popularity DESC LIMIT 1"
    )
    assert [row["label"] for row in cotide.rows("track", "it", "--topic", topic)] == [
        "2024-01-01",
        "2024-01-08",
    ]
    assert cypher(SEEDS, name="it") == [(words[:3],)]


def test_an_event_starts_from_a_detected_one(cotide, load, cypher):
    calm = [row for row in posts(0, 1, 2, 3) if row[3].split()[0] not in STORM]
    load(calm + [(n, f"witness{n}", "2024-01-16", f"storm flood street{n} house{n}") for n in range(60)])
    [event] = cotide.rows("events", "--epoch", "week", "--top", 1)
    assert set(event["seeds"]) <= set(STORM)
    cotide.run("track", "it", "--event", 1, "--epoch", "week")
    assert cypher(SEEDS, name="it") == [(event["seeds"],)]
    assert "there is no event 900" in cotide.error("track", "other", "--event", 900, "--epoch", "week")
