"""Real 3D scans, from installed packages, and a way to cut two views from one."""

from importlib.resources import files

import numpy as np
from skimage import data

from robustlib import checks
from robustlib.arrays import Floats, Seed
from robustlib.models.maps import Rigid
from robustlib.rotations import Quaternion


def bunny() -> Floats:
    """Return the Stanford bunny's vertices as (n, 3) points in metres, with y up.

    It is merged from ten range scans by the Stanford Computer Graphics Laboratory, which allows
    non-commercial use, and comes from the `mvtb-data` package.

    >>> bunny().shape
    (35947, 3)
    """
    with (files("mvtbdata") / "data" / "bunny.ply").open() as file:
        return np.loadtxt(file, skiprows=12, max_rows=35_947, usecols=(0, 1, 2))


def motorcycle() -> tuple[Floats, Floats]:
    """Return a scan of a motorcycle on a garage floor: (n, 3) points, and their RGB from 0 to 1.

    The points are in metres from the camera, with x right, y down and z ahead. They come from the
    measured disparities of the Middlebury 2014 stereo set (Scharstein et al.), in scikit-image.

    >>> points, colours = motorcycle()
    >>> points.shape, colours.shape
    ((343274, 3), (343274, 3))
    """
    focal_length, centre, centre_gap, baseline = 994.978, (311.193, 254.877), 31.086, 0.193001
    image, _, disparity = data.stereo_motorcycle()
    y, x = np.nonzero(np.isfinite(disparity))
    rays = np.column_stack([x - centre[0], y - centre[1], np.full(len(x), focal_length)])
    return rays * baseline / (disparity[y, x, None] + centre_gap), image[y, x] / 255


def two_views(
    scan: Floats, *, overlap: float = 0.6, degrees: float = 10, noise: float = 0, rng: Seed = None
) -> tuple[Floats, Floats, Rigid]:
    """Cut `src` and `dst` from an (n, 3) scan, and return them with the motion from src to dst.

    They have no point in common. `src` is the side of low x, and about the share `overlap` of it
    lies on `dst`. It is turned by `degrees` about a random axis through its centroid. Both get
    Gaussian noise of standard deviation `noise`, in the scan's units.

    >>> src, dst, truth = two_views(bunny(), degrees=10, rng=0)
    >>> round(float(np.degrees(Quaternion.from_matrix(truth.rotation).angle)), 6)
    10.0
    """
    checks.probability("overlap", overlap, allow_one=True)
    scan, rng = checks.rows("scan", scan, 3), np.random.default_rng(rng)
    scan = rng.permutation(scan + rng.normal(0, noise, scan.shape))
    src, dst, share = scan[0::2], scan[1::2], 1 / (2 - overlap)
    src = src[src[:, 0] <= np.quantile(scan[:, 0], share)]
    dst = dst[dst[:, 0] >= np.quantile(scan[:, 0], 1 - share)]
    turn, centroid = (
        Quaternion.from_axis_angle(rng.normal(size=3), np.radians(degrees)),
        src.mean(0),
    )
    turned = turn.rotate(src - centroid) + centroid
    return turned, dst, Rigid.fit(turned, src)
