"""The only kinds of picture that are kept from a student: those that cannot hold a script."""

import re

BITMAPS = ("image/png", "image/jpeg")
BASE64 = re.compile(r"[A-Za-z0-9+/=]+")
EMBEDDED_BITMAP = re.compile(rf"data:({'|'.join(BITMAPS)});base64,({BASE64.pattern})")
