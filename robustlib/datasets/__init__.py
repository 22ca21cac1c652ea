"""Data for the course. Nothing is downloaded: the photographs come from installed packages."""

from robustlib.datasets.photographs import coin_edges, photograph
from robustlib.datasets.synthetic import LineScene, line_scene, thrown_ball
from robustlib.datasets.tables import engel, phones, stackloss, stars_cyg

__all__ = [
    "LineScene",
    "coin_edges",
    "engel",
    "line_scene",
    "phones",
    "photograph",
    "stackloss",
    "stars_cyg",
    "thrown_ball",
]
