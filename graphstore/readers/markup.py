"""The words of a post that is written in HTML."""

from graphstore.readers import values


def html_text(html: object) -> str:
    from inscriptis import get_text

    lines = get_text(f"<div>{values.text_of(html)}</div>").splitlines()
    return "\n".join(line.strip() for line in lines if line.strip())
