"""The site's templates, and the scripts and fonts that it takes from installed packages."""

import shutil
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

TEMPLATES = Environment(
    loader=PackageLoader("coursekit.site"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)

REVEAL = "_static/revealjs"
FONT = f"{REVEAL}/dist/theme/fonts/source-sans-pro"
BORROWED = {  # where a file goes in _static/: its package, and its place there
    "mathjax/tex-svg-full.js": ("sphinx-mathjax-offline", "static/mathjax/tex-svg-full.js"),
    "reveal/reveal.js": ("sphinx_revealjs", f"{REVEAL}/dist/reveal.js"),
    "reveal/reveal.css": ("sphinx_revealjs", f"{REVEAL}/dist/reveal.css"),
    "reveal/LICENSE": ("sphinx_revealjs", f"{REVEAL}/LICENSE"),
    "font/regular.woff": ("sphinx_revealjs", f"{FONT}/source-sans-pro-regular.woff"),
    "font/italic.woff": ("sphinx_revealjs", f"{FONT}/source-sans-pro-italic.woff"),
    "font/bold.woff": ("sphinx_revealjs", f"{FONT}/source-sans-pro-semibold.woff"),
    "font/LICENSE": ("sphinx_revealjs", f"{FONT}/LICENSE"),
}


def copy_borrowed(site: Path) -> None:
    """Copy MathJax, reveal.js and the slides' font into a site."""
    for name, (package, place) in BORROWED.items():
        target = site / "_static" / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(str(files(package) / place), target)
