"""The local server's configuration: private, quiet, and sized from the machine."""

import socket
import sys
from typing import NamedTuple

LOOPBACK = "127.0.0.1"

# Neo4j's own policy lets Browser load scripts from third parties. Bolt is a WebSocket on another port.
BROWSER_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; "
    "object-src 'none'; frame-ancestors 'none'; connect-src 'self' ws://127.0.0.1:* ws://localhost:*"
)

JVM_OPTIONS = [
    # A share of the memory that Java sees, which respects a container's limit. Neo4j then gives its
    # page cache up to half of the rest, as the store grows.
    "-XX:MaxRAMPercentage=20",
    "-XX:+UseParallelGC",
    # The young generation's share of the heap. Past this, touching new memory costs more than collecting.
    "-XX:NewRatio=4",
    # The jars' checksums are pinned, so their classes need no second check.
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    # With less inlining the compiler takes half the time from a new server's first jobs.
    "-XX:MaxInlineLevel=4",
    "-XX:FreqInlineSize=100",
    "-XX:InlineSmallCode=600",
    *(["-XX:+UseTransparentHugePages"] if sys.platform == "linux" else []),
    "-XX:+ExitOnOutOfMemoryError",
    "-Dfile.encoding=UTF-8",
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")),
]
# It holds no transactions, so almost nothing survives a collection.
IMPORTER_JVM_OPTIONS = [*JVM_OPTIONS, "-XX:NewRatio=20"]


class Ports(NamedTuple):
    bolt: int = 7687
    http: int = 7474


def free_ports(preferred: Ports) -> Ports:
    with socket.socket() as bolt, socket.socket() as http:
        return Ports(_bind(bolt, preferred.bolt), _bind(http, preferred.http))


def _bind(listener: socket.socket, port: int) -> int:
    # Java does the same, so a port that a stopped server has only just left counts as free.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((LOOPBACK, port))
    except OSError:
        listener.bind((LOOPBACK, 0))
    return int(listener.getsockname()[1])


def configuration(ports: Ports) -> str:
    settings = {
        "server.default_listen_address": LOOPBACK,
        "server.default_advertised_address": LOOPBACK,
        "server.bolt.listen_address": f":{ports.bolt}",
        "server.bolt.advertised_address": f":{ports.bolt}",
        "server.http.listen_address": f":{ports.http}",
        "server.http.advertised_address": f":{ports.http}",
        "server.directories.import": "import",
        "dbms.security.auth_enabled": "true",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "server.bolt.telemetry.enabled": "false",
        "dbms.security.http_static_content_security_policy_header": BROWSER_POLICY,
        # Browser would add every edge between the nodes that a query draws, and bury the ones that it chose.
        "browser.post_connect_cmd": 'config {"autoComplete":false}',
        # Old transaction logs would double the workspace's size and keep removed users' posts.
        "db.tx_log.rotation.retention_policy": "keep_none",
        "db.tx_log.preallocate": "false",
        # Neo4j rewrites a node's edges when they pass this number. Most users would pass the usual 50 while
        # results are stored, and the writers of posts' edges would wait for that too.
        "db.relationship_grouping_threshold": "10",
        # Every stop would otherwise idle for ten seconds.
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
    }
    lines = (f"{key}={value}\n" for key, value in settings.items())
    return "# cotide writes this file at each start.\n" + "".join(lines)
