"""The only kinds of picture that are kept from a student: those that cannot hold a script."""

import re
from typing import Any

BITMAPS = ("image/png", "image/jpeg")
BASE64 = re.compile(r"[A-Za-z0-9+/=]+")
EMBEDDED_BITMAP = re.compile(rf"data:({'|'.join(BITMAPS)});base64,({BASE64.pattern})")


def bitmaps_in(forms: dict[str, Any]) -> list[tuple[str, Any]]:
    """Return an output's pictures as (MIME type, data). `figures.show` puts its own in HTML."""
    plain = [(kind, forms[kind]) for kind in BITMAPS if kind in forms][:1]
    return plain or EMBEDDED_BITMAP.findall(str(forms.get("text/html", "")))
