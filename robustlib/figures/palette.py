"""One look for each role, the same in every lecture.

The colours are from Okabe and Ito's set, with a grey and Paul Tol's wine, chosen so that
colour-blind readers can tell them apart. Roles also differ in marker or dash.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Look:
    """How to draw something, as points or as a curve, and its usual name in a legend.

    `size` is a marker's width in typographic points. A higher `layer` is drawn on top.

    >>> INLIER.label, INLIER.marker
    ('inliers', 'o')
    """

    label: str
    color: str
    marker: str = "o"
    dashes: str = "-"
    size: float = 4.5
    layer: int = 2


DATA = Look("data", "#666666")
INLIER = Look("inliers", "#0072B2", layer=3)
OUTLIER = Look("outliers", "#E69F00", marker="x")
TRUTH = Look("truth", "#000000", marker="+", dashes="--", layer=5)
ESTIMATE = Look("estimate", "#009E73", marker="s", layer=4)
BASELINE = Look("least squares", "#D55E00", marker="^", dashes="-.", layer=4)
SAMPLE = Look("sample", "#CC79A7", marker="D", size=9, layer=6)

# For curves that play none of those roles, such as one for each value of a setting.
SERIES = (
    Look("", "#56B4E9", marker="o"),
    Look("", "#882255", marker="s", dashes="--"),
    Look("", "#0072B2", marker="^", dashes="-."),
    Look("", "#000000", marker="D", dashes=":"),
)
