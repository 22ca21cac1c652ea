"""Which models have compiled formulas, in `kernels.geometries`."""

from robustlib.arrays import Floats
from robustlib.models.circle import Circle
from robustlib.models.ellipse import Ellipse
from robustlib.models.homography import Homography
from robustlib.models.hyperplanes import Line, Plane
from robustlib.models.maps import Affine, Rigid, Similarity, Translation

GEOMETRIES: dict[tuple[object, int], str] = {  # by family and dimension
    (Line, 2): "line",
    (Plane, 3): "plane",
    (Circle, 2): "circle",
    (Ellipse, 2): "ellipse",
    (Translation, 2): "translation",
    (Rigid, 2): "rigid",
    (Similarity, 2): "similarity",
    (Affine, 2): "affine",
    (Translation, 3): "translation_3d",
    (Rigid, 3): "rigid_3d",
    (Similarity, 3): "similarity_3d",
    (Affine, 3): "affine_3d",
    (Homography, 2): "homography",
}


def geometry_of(family: object, data: tuple[Floats, ...]) -> str | None:
    """Name a family's geometry. A subclass may change its parent's formulas, so it has none."""
    return GEOMETRIES.get((family, data[0].shape[-1])) if isinstance(family, type) else None
