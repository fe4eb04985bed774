import socket

from distributed import LocalCluster

from tests.graph.corpus import posts

SELECT = ("select", "--topics", "2,4", "--communities", "1,3", "--epoch", "week", "--sweeps", 20)


def test_select_stores_its_table_and_replaces_the_last_one(cotide, cypher, load):
    load(posts(0, 1))
    cotide.run("select", "--topics", 7, "--communities", 2, "--sweeps", 5)
    rows = cotide.rows(*SELECT)
    assert [(row["topics"], row["communities"]) for row in rows] == [(2, 1), (2, 3), (4, 1), (4, 3)]
    assert [row["communities"] for row in rows if row["recommended"]] == [3]
    stored = cypher("MATCH (s:Selection) RETURN s.topics, s.communities, s.wordPerplexity, s.linkPerplexity")
    assert set(stored) == {
        (row["topics"], row["communities"], row["wordPerplexity"], row["linkPerplexity"]) for row in rows
    }
    assert len(cotide.rows("query", "model_selection")) == 4


def test_worker_processes_give_the_same_results(cotide, load):
    load(posts(0, 1))
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        assert cotide.rows(*SELECT, "--scheduler", cluster.scheduler_address) == cotide.rows(*SELECT)


def test_bad_options_get_one_line(cotide, load, monkeypatch):
    load(posts(0))
    monkeypatch.setattr("cotide.jobs.cluster.CONNECT_SECONDS", 1)
    assert "--topics" in cotide.error("select", "--topics", "5,many")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "cannot reach" in cotide.error(
            *SELECT, "--scheduler", f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        )


def test_the_recommended_command_runs(cotide, load):
    load(posts(0))
    cotide.run("fit", "--topics", 9, "--sweeps", 5)
    advice = cotide.run(*SELECT, "--model", "paper").err.partition("Recommended: cotide ")[2]
    cotide.run(*advice.split())
    [run] = cotide.rows("runs")
    assert (run["model"], run["epoch"], run["sweeps"]) == ("paper", "week", 20)
