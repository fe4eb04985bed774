"""The files that Neo4j Browser and Bloom import."""

from pathlib import Path

from analytics.errors import CotideError
from cli.jobs.files import OutputFolder
from cypher import bloom, browser
from graphstore.database import Database, Row
from graphstore.questions import shown_run


def write_assets(database: Database, folder: Path, sizing_event: str | None) -> list[Row]:
    events = [event["name"] for event in database.read("library/known/events")]
    if sizing_event is not None and sizing_event not in events:
        raise CotideError(
            f"there is no event {sizing_event!r}; the events are: {', '.join(events) or 'none'}"
        )
    [ids] = database.read("library/known/ids", run=shown_run(database))
    perspective = bloom.perspective(
        sorted(ids["community"]), events, sizing_event or next(iter(events), None)
    )
    assets = {
        "cotide-favourites.zip": (browser.favourites(), "drop it on Neo4j Browser"),
        "cotide-style.grass": (browser.style(), "drop it on Neo4j Browser"),
        "cotide-perspective.json": (perspective, "import it in Bloom's Perspective gallery"),
    }
    output = OutputFolder(folder, assets)
    for name, (content, _) in assets.items():
        with output.writing(name) as path:
            path.write_bytes(content)
    return [{"file": str(folder / name), "use": use} for name, (_, use) in assets.items()]
