"""From a working copy to its site."""

from pathlib import Path
from tempfile import TemporaryDirectory

from coursekit.site.assets import copy_borrowed
from coursekit.site.decks import write_decks
from coursekit.site.lectures import taught_lectures
from coursekit.site.pages import write_pages
from coursekit.site.publishing import publish, refuse_to_lose


def build_site(root: Path, out: Path) -> None:
    """Write the site of the course in `root` to `out`, which a failed build leaves as it was."""
    refuse_to_lose(out, ["index.html"])  # the likeliest clash, found before the wait
    with TemporaryDirectory(prefix="course-") as scratch:
        draft = Path(scratch, "site")
        lectures = taught_lectures(root, draft)
        copy_borrowed(draft)
        write_pages(root, lectures, Path(scratch, "sphinx"), draft)
        write_decks(lectures, draft)
        publish(draft, out)
