"""Importing what a notebook will need, before any notebook has to wait for it."""

from contextlib import suppress
from importlib import import_module


def preload(modules: list[str]) -> None:
    """Import the modules. If one fails, the notebook's own import will say what is wrong."""
    for module in modules:
        with suppress(Exception):
            import_module(module)
