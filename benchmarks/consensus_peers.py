"""Other libraries' RANSAC, at one threshold, confidence and trial limit.

Each estimator returns a function that makes our model of its answer, so that this is not timed.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy as np
import open3d
import pyransac3d
from skimage import measure, transform

import robustlib as rl
from robustlib.arrays import Floats

THRESHOLD, CONFIDENCE, MAX_TRIALS = 3.0, 0.999, 10_000
Answer = Callable[[], Any]
Estimator = Callable[..., Answer]

SCIKIT_IMAGE: dict[Any, tuple[Any, int, Callable[[Any], Any]]] = {  # model, sample size, as ours
    rl.Line: (measure.LineModelND, 2, lambda m: rl.Line.fit([m.origin, m.origin + m.direction])),
    rl.Circle: (measure.CircleModel, 3, lambda m: rl.Circle(m.center, m.radius)),
    rl.Ellipse: (measure.EllipseModel, 5, lambda m: rl.Ellipse(m.center, m.axis_lengths, m.theta)),
    rl.Rigid: (transform.EuclideanTransform, 2, lambda m: rl.Rigid(m.params)),
}


def as_map(rows: Floats) -> rl.Affine:
    """Return the map with this [A | t]."""
    return rl.Affine(np.vstack([rows, np.eye(len(rows) + 1)[-1]]))


def scikit_image(family: Any, *data: Floats) -> Answer:
    """Run scikit-image's RANSAC."""
    peer, sample_size, as_ours = SCIKIT_IMAGE[family]
    options = {"max_trials": MAX_TRIALS, "stop_probability": CONFIDENCE, "rng": 0}
    model, _ = measure.ransac(data, peer, sample_size, THRESHOLD, **options)
    return lambda: as_ours(model)


def opencv(estimate: Any, src: Floats, dst: Floats, *, method: int = cv2.RANSAC) -> Answer:
    """Run one of OpenCV's estimators in 2D. That of a translation returns t alone."""
    found, _ = estimate(src, dst, None, method, THRESHOLD, MAX_TRIALS, CONFIDENCE)
    return lambda: as_map(found if np.ndim(found) == 2 else np.column_stack([np.eye(2), found]))


def opencv_3d(estimate: Any, src: Floats, dst: Floats) -> Answer:
    """Run one of OpenCV's estimators in 3D, which take no trial limit."""
    _, found, _ = estimate(src, dst, ransacThreshold=THRESHOLD, confidence=CONFIDENCE)
    return lambda: as_map(found if found.size > 3 else np.column_stack([np.eye(3), found.ravel()]))


def cloud(points: Floats) -> Any:
    """Return the points as Open3D takes them."""
    return open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))


def open3d_plane(points: Floats) -> Answer:
    """Run Open3D's search for a plane."""
    open3d.utility.random.seed(0)
    plane, _ = cloud(points).segment_plane(THRESHOLD, 3, MAX_TRIALS, CONFIDENCE)
    return lambda: rl.Plane(plane[:3], plane[3])


def open3d_map(src: Floats, dst: Floats, *, scales: bool) -> Answer:
    """Run Open3D's search among matches, with its quick test of each sample."""
    open3d.utility.random.seed(0)
    tools, pairs = open3d.pipelines.registration, np.indices((len(src), 2), np.int32)[0]
    found = tools.registration_ransac_based_on_correspondence(
        *(cloud(src), cloud(dst), open3d.utility.Vector2iVector(pairs), THRESHOLD),
        tools.TransformationEstimationPointToPoint(scales),
        checkers=[tools.CorrespondenceCheckerBasedOnDistance(THRESHOLD)],
        criteria=tools.RANSACConvergenceCriteria(MAX_TRIALS, CONFIDENCE),
    )
    return lambda: rl.Affine(found.transformation)


def pyransac_plane(points: Floats, *, share: float) -> Answer:
    """Run pyransac3d. It has no stopping rule, so it is told how many trials are enough."""
    plane, _ = pyransac3d.Plane().fit(points, THRESHOLD, rl.required_trials(share, 3, CONFIDENCE))
    return lambda: rl.Plane(plane[:3], plane[3])


def peers_of(family: Any, dimension: int, share: float) -> dict[str, Estimator]:
    """Return the estimators to beat, on data with this share of inliers."""
    peers: dict[tuple[Any, int], dict[str, Estimator]] = {
        (rl.Plane, 3): {"Open3D": open3d_plane, "pyransac3d": partial(pyransac_plane, share=share)},
        (rl.Translation, 2): {"OpenCV": partial(opencv, cv2.estimateTranslation2D)},
        (rl.Similarity, 2): {"OpenCV": partial(opencv, cv2.estimateAffinePartial2D)},
        (rl.Affine, 2): {
            "OpenCV RANSAC": partial(opencv, cv2.estimateAffine2D),
            "OpenCV USAC_FAST": partial(opencv, cv2.estimateAffine2D, method=cv2.USAC_FAST),
        },
        (rl.Translation, 3): {"OpenCV": partial(opencv_3d, cv2.estimateTranslation3D)},
        (rl.Rigid, 3): {"Open3D": partial(open3d_map, scales=False)},
        (rl.Similarity, 3): {"Open3D": partial(open3d_map, scales=True)},
        (rl.Affine, 3): {"OpenCV": partial(opencv_3d, cv2.estimateAffine3D)},
    }
    return peers.get((family, dimension), {"scikit-image": partial(scikit_image, family)})
