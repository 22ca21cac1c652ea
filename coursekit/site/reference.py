"""A Sphinx extension that writes the API reference, a page for each topic, from the docstrings."""

import inspect
import pkgutil
import re
from importlib import import_module
from typing import Any, get_args, get_origin

from sphinx.application import Sphinx

from coursekit.site.assets import TEMPLATES

LIBRARY = "robustlib"
INTERNAL = {"kernels"}
TOPICS = {  # in course order: a page's title, and the parts of the library that it covers
    "Models": ("models", "model"),
    "Regression": ("regression", "norms"),
    "Rotations": ("rotations",),
    "M-estimators": ("robust",),
    "RANSAC": ("consensus",),
    "Hough transform": ("hough",),
    "Registration": ("registration",),
    "Images": ("images",),
    "Errors": ("errors",),
    "Data sets": ("datasets",),
    "Figures": ("figures",),
}
SECTION = re.compile(r"[A-Z]\w+:\n")  # such as Args
MARKUP = re.compile(r"`[^`]*`|([|*\\]|_\b)")


def setup(app: Sphinx) -> None:
    """GradebookWriter the extension."""
    app.setup_extension("sphinx.ext.napoleon")
    app.connect("builder-inited", write_reference)
    app.connect("autodoc-process-docstring", keep_as_text, priority=100)  # before napoleon


def write_reference(app: Sphinx) -> None:
    """Add the reference's pages to Sphinx's sources."""
    titles = {part: title for title, parts in TOPICS.items() for part in parts}
    topics: dict[str, list[dict[str, str]]] = {title: [] for title in TOPICS}
    for member, module in public_members().items():
        part = member.__module__.removeprefix(f"{LIBRARY}.").partition(".")[0]
        kind = "class" if inspect.isclass(member) else "function"
        entry = {"kind": kind, "module": module, "name": member.__name__}
        topics.setdefault(titles.get(part, part.capitalize()), []).append(entry)

    pages = {title.lower().replace(" ", "-"): title for title in topics if topics[title]}
    folder = app.srcdir / "api"
    folder.mkdir()
    index = TEMPLATES.get_template("reference.rst.j2").render(pages=pages, topics=topics)
    (folder / "index.rst").write_text(index, encoding="utf-8")
    for page, title in pages.items():
        parts = [f"{LIBRARY}.{part}" for part in TOPICS.get(title, ())]
        text = TEMPLATES.get_template("topic.rst.j2").render(
            title=title, parts=parts, entries=topics[title]
        )
        (folder / f"{page}.rst").write_text(text, encoding="utf-8")


def public_members() -> dict[Any, str]:
    """Map each exported function and class, and each kind of result, to its shortest import.

    The functions that return such results are what readers look for, so they come first.
    """
    library = import_module(LIBRARY)
    parts = [part.name for part in pkgutil.iter_modules(library.__path__) if part.ispkg]
    members: dict[Any, str] = {}
    for package in library, *(import_module(f"{LIBRARY}.{p}") for p in parts if p not in INTERNAL):
        for name in getattr(package, "__all__", []):
            if inspect.isclass(member := getattr(package, name)) or inspect.isfunction(member):
                members.setdefault(member, package.__name__)
    estimators = {member: result for member in members if (result := _result_of(member))}
    for result in estimators.values():
        members.setdefault(result, result.__module__)
    return {member: members[member] for member in [*estimators, *members]}


def _result_of(member: Any) -> type | None:
    """Return the library's class of which a function returns one, or a list."""
    returned = member.__annotations__.get("return") if inspect.isfunction(member) else None
    for annotation in returned, *get_args(returned):
        result = get_origin(annotation) or annotation
        if inspect.isclass(result) and result.__module__.startswith(f"{LIBRARY}."):
            return result
    return None


def keep_as_text(*event: Any) -> None:
    """Keep a docstring as it was typed: |x| and a * b are maths, and an indented table is one."""
    lines: list[str] = event[-1]
    paragraphs, in_section = [], False
    for paragraph in "\n".join(lines).split("\n\n"):
        if not paragraph.startswith(" "):
            in_section = bool(SECTION.match(paragraph))
        if paragraph.lstrip().startswith(">>>"):
            paragraphs.append(paragraph)
        elif paragraph.startswith(" ") and not in_section:
            paragraphs.append(f".. code-block:: text\n\n{paragraph}")
        else:
            paragraphs.append(MARKUP.sub(lambda m: "\\" * bool(m[1]) + m[0], paragraph))
    lines[:] = "\n\n".join(paragraphs).split("\n")
