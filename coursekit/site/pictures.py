"""Pictures as files of the site, so that a page and its deck share one copy."""

import base64
import hashlib
import html
import re
from pathlib import Path
from urllib.parse import unquote

from coursekit.errors import CourseError

FOLDER = "pictures"
EMBEDDED = re.compile(r"data:image/(png|jpeg);base64,([\w+/=]+)")
MARKDOWN_IMAGE = re.compile(r"!\[([^\]]*)\]\(([\w./%-]+)\)")


def link_output(forms: dict[str, str], site: Path) -> dict[str, str]:
    """Return an output's static forms, by MIME type, with its pictures moved into `site`."""

    def store(image: re.Match[str]) -> str:
        return _store(base64.b64decode(image[2]), f".{image[1]}", site)

    kept = {kind: form for kind, form in forms.items() if kind.startswith("text/")}
    for kind in forms.keys() & {"image/png", "image/jpeg"}:
        data = "".join(forms[kind].split())
        kept["text/html"] = _tag(forms.get("text/plain", ""), f"data:{kind};base64,{data}")
    if "text/html" in kept:
        kept["text/html"] = EMBEDDED.sub(store, kept["text/html"])
    return kept


def link_files(markdown: str, folder: Path, site: Path) -> str:
    """Copy into `site` the pictures that Markdown names relative to `folder`, and link them."""

    def store(image: re.Match[str]) -> str:
        file = folder / unquote(image[2])
        if not file.is_file():
            raise CourseError(f"a lecture shows {image[2]}, but there is no such file in {folder}")
        return _tag(image[1], _store(file.read_bytes(), file.suffix, site))

    return MARKDOWN_IMAGE.sub(store, markdown)


def _tag(alt: str, address: str) -> str:
    return f'<img alt="{html.escape(" ".join(alt.split()))}" src="{address}">'


def _store(picture: bytes, suffix: str, site: Path) -> str:
    address = f"{FOLDER}/{hashlib.sha256(picture).hexdigest()[:16]}{suffix}"
    (site / FOLDER).mkdir(parents=True, exist_ok=True)
    (site / address).write_bytes(picture)
    return address
