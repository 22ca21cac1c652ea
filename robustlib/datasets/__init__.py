"""Data for the course. Nothing is downloaded: the photographs come from installed packages."""

from robustlib.datasets.photographs import photograph

__all__ = ["photograph"]
