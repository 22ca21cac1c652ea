"""Data for the course. Nothing is downloaded: the photographs come from installed packages."""

from robustlib.datasets.photographs import coin_edges, photograph
from robustlib.datasets.synthetic import LineScene, line_scene, thrown_ball

__all__ = ["LineScene", "coin_edges", "line_scene", "photograph", "thrown_ball"]
