"""Fetching jars from a Maven repository of the test's own."""

import base64
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from analytics.errors import CotideError
from analytics.progress import Progress
from graphstore.local.jars import Jar, chosen_repository, ensure_jars

CONTENT = b"a jar" * 1000
JAR = Jar("org/example/one-1.jar", hashlib.sha256(CONTENT).hexdigest(), len(CONTENT))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Authorization"]))
        self.send_response(200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(self.server.bodies.pop(0) if self.server.bodies else CONTENT)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mirror(monkeypatch, tmp_path):
    """Serves its `bodies` in turn, and then the right one."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.bodies, server.url = [], [], f"http://127.0.0.1:{server.server_port}/maven/"
        monkeypatch.setenv("COTIDE_MAVEN_MIRROR", server.url)
        monkeypatch.setenv("HOME", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def maven_settings(home, mirrors, servers=""):
    listed = "".join(
        f"<mirror><id>m</id><mirrorOf>{of}</mirrorOf><url>{url}</url></mirror>" for of, url in mirrors
    )
    file = home / ".m2" / "settings.xml"
    file.parent.mkdir(exist_ok=True)
    file.write_text(
        f'<settings xmlns="urn:any"><mirrors>{listed}</mirrors><servers>{servers}</servers></settings>'
    )
    return file


def test_a_jar_is_fetched_once(mirror, tmp_path):
    for _ in range(2):
        [file] = ensure_jars([JAR], tmp_path / "cache", Progress())
    assert file.read_bytes() == CONTENT
    assert mirror.requests == [(f"/maven/{JAR.path}", None)]


def test_an_interrupted_download_heals(mirror, tmp_path):
    (tmp_path / "tmp_left_by_a_kill").write_bytes(CONTENT[:10])
    (tmp_path / "one-1.jar").write_bytes(CONTENT[:10])
    mirror.bodies = [CONTENT[:100]]
    [file] = ensure_jars([JAR], tmp_path, Progress())
    assert file.read_bytes() == CONTENT
    assert list(tmp_path.glob("tmp*")) == []


def test_a_wrong_checksum_leaves_no_jar_and_shows_no_password(mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("COTIDE_MAVEN_MIRROR", mirror.url.replace("//", "//me:secret@"))
    mirror.bodies = [CONTENT.upper()] * 10
    with pytest.raises(CotideError, match=r"one-1\.jar from 127\.0\.0\.1 \(wrong checksum\)") as caught:
        ensure_jars([JAR], tmp_path, Progress())
    assert "secret" not in str(caught.value)
    assert list(tmp_path.glob("*.jar")) == []


def test_the_mirror_and_login_of_maven_settings_are_used(mirror, tmp_path, monkeypatch):
    monkeypatch.delenv("COTIDE_MAVEN_MIRROR")
    monkeypatch.setenv("MIRROR_TOKEN", "secret")
    login = "<server><id>m</id><username>me</username><password>${env.MIRROR_TOKEN}</password></server>"
    settings = maven_settings(tmp_path, [("*,!central", f"{mirror.url}other"), ("*", mirror.url)], login)
    assert chosen_repository(settings).url == mirror.url
    ensure_jars([JAR], tmp_path / "cache", Progress())
    assert mirror.requests == [(f"/maven/{JAR.path}", f"Basic {base64.b64encode(b'me:secret').decode()}")]


def test_the_variable_goes_first_and_then_a_mirror_of_central_itself(mirror, tmp_path, monkeypatch):
    settings = maven_settings(tmp_path, [("*", "any"), ("central", "exact")])
    assert chosen_repository(settings).url == mirror.url
    monkeypatch.delenv("COTIDE_MAVEN_MIRROR")
    assert chosen_repository(settings).url == "exact"
    settings.write_text("<settings>")
    with pytest.raises(CotideError, match="not valid XML"):
        chosen_repository(settings)
