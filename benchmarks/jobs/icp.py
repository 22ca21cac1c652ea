"""ICP from a start 10 degrees off, preparation included, beside Open3D and small_gicp.

Each peer is tuned to each pair: it runs at the quickest method and voxel size that ends within
0.1 degrees from every start. A peer with no such setting does not race, unless neither has one:
then the more accurate does. `icp` runs at its defaults.

Outside data are the files `scans/bunny*.npz`, each with `src`, `dst` and the true matrix `T`.
`python -m benchmarks.jobs.icp [DIR]` prints the accuracy from many starts, on `scans/*.npz` too.
"""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import open3d
import small_gicp

from benchmarks.racing import OURS, Race, race
from robustlib.arrays import Floats
from robustlib.datasets import scans
from robustlib.models.maps import Rigid
from robustlib.registration import icp
from robustlib.rotations import Quaternion

START_DEGREES, GOAL_DEGREES, STARTS = 10, 0.1, 5
VOXELS = (1, 0.8, 0.6, 0.5, 0.4, 0.3, 0.2)  # as shares of max_distance


class ScanPair(NamedTuple):
    """Two scans, and the motion between them."""

    name: str
    src: Floats
    dst: Floats
    truth: Rigid
    max_distance: float

    def starts(self, count: int) -> Iterator[Floats]:
        """Yield the truth, turned about random axes through the centroid of `dst`."""
        centre = self.dst.mean(axis=0)
        for axis in np.random.default_rng(0).normal(size=(count, 3)):
            turn = Quaternion.from_axis_angle(axis, np.radians(START_DEGREES))
            nudge = Rigid.fit(self.dst, turn.rotate(self.dst - centre) + centre)
            yield nudge.matrix @ self.truth.matrix

    def worst_error(self, matrices: list[Floats]) -> float:
        """Return the largest error of rotation, in degrees."""
        errors = (matrix[:3, :3] @ self.truth.rotation.T for matrix in matrices)
        return float(np.degrees(max(Quaternion.from_matrix(error).angle for error in errors)))


Method = Callable[[ScanPair, Floats], Floats]


def ours(pair: ScanPair, start: Floats) -> Floats:
    """Run `icp`."""
    return icp(pair.src, pair.dst, max_distance=pair.max_distance, start=start).model.matrix


def with_small_gicp(pair: ScanPair, start: Floats, *, kind: str, voxel: float) -> Floats:
    """Run small_gicp, which thins the scans itself."""
    result = small_gicp.align(
        pair.dst,
        pair.src,
        start,
        kind,
        voxel_resolution=pair.max_distance,
        downsampling_resolution=voxel,
        max_correspondence_distance=pair.max_distance,
    )
    return np.asarray(result.T_target_source)


def with_open3d(pair: ScanPair, start: Floats, *, voxel: float) -> Floats:
    """Run Open3D's point-to-plane ICP under a Tukey loss."""
    tools = open3d.pipelines.registration
    src, dst = (
        open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points)).voxel_down_sample(voxel)
        for points in (pair.src, pair.dst)
    )
    dst.estimate_normals(open3d.geometry.KDTreeSearchParamKNN(10))
    step = tools.TransformationEstimationPointToPlane(tools.TukeyLoss(voxel / 2))
    stop = tools.ICPConvergenceCriteria(1e-4, 1e-4 * pair.max_distance)
    result = tools.registration_icp(src, dst, pair.max_distance, start, step, stop)
    return np.asarray(result.transformation)


def from_each(starts: list[Floats], pair: ScanPair, method: Method) -> list[Floats]:
    """Run a method from every start."""
    return [method(pair, start) for start in starts]


class Setting(NamedTuple):
    """A peer's method at one voxel size. Errors under the goal count as equal to it."""

    error: float
    seconds: float
    name: str
    method: Method


def tuned(
    starts: list[Floats], pair: ScanPair, methods: dict[str, Callable[..., Floats]]
) -> Setting:
    """Return a peer's best setting."""
    trials = []
    for name, method in methods.items():
        for voxel in np.multiply(VOXELS, pair.max_distance):
            setting, began = partial(method, voxel=voxel), time.process_time()
            error = max(pair.worst_error(from_each(starts, pair, setting)), GOAL_DEGREES)
            seconds = time.process_time() - began
            trials.append(Setting(error, seconds, f"{name}, voxel {voxel:.2g}", setting))
            if error == GOAL_DEGREES:
                break
    return min(trials, key=lambda trial: trial[:2])


def scan_pairs(data: Path | None, pattern: str = "bunny*") -> Iterator[ScanPair]:
    """Yield the outside pairs, if any, then three sizes of views cut from the course's scans."""
    for path in sorted(data.glob(f"scans/{pattern}.npz")) if data else []:
        with np.load(path) as file:
            src, dst = file["src"].astype(float), file["dst"].astype(float)
            yield ScanPair(
                path.stem, src, dst, Rigid(file["T"]), 0.01 if "bunny" in path.stem else 1
            )
    bunny, (motorcycle, _) = scans.bunny(), scans.motorcycle()
    for name, scan, max_distance in [
        ("thinned bunny", bunny[::4], 0.01),
        ("bunny", bunny, 0.01),
        ("motorcycle", motorcycle, 0.2),
    ]:
        yield ScanPair(f"cut from the {name}", *scans.two_views(scan, rng=0), max_distance)


def run(data: Path | None) -> Iterator[Race]:
    """Race on each pair of scans."""
    kinds = {
        f"small_gicp {kind}": partial(with_small_gicp, kind=kind)
        for kind in ("GICP", "VGICP", "PLANE_ICP")
    }
    for pair in scan_pairs(data):
        starts = list(pair.starts(STARTS))
        peers = [tuned(starts, pair, {**kinds}), tuned(starts, pair, {"Open3D": with_open3d})]
        least_error = min(peer.error for peer in peers)
        rivals = [(peer.name, peer.method) for peer in peers if peer.error == least_error]
        yield race(
            "ICP",
            f"{pair.name}, {len(pair.src):,} and {len(pair.dst):,} points",
            {
                name: partial(from_each, starts, pair, method)
                for name, method in [(OURS, ours), *rivals]
            },
            accuracy=pair.worst_error,
            measure="worst error, degrees",
            target=2,
            calls=STARTS,
        )


def print_accuracy(data: Path | None) -> None:
    """Print the median and the worst error from 100 starts, over a range of `max_distance`."""
    for pair in scan_pairs(data, "*"):
        starts = list(pair.starts(100))
        for factor in (0.2, 0.5, 1, 2, 10):
            trial = pair._replace(max_distance=factor * pair.max_distance)
            errors = [pair.worst_error([matrix]) for matrix in from_each(starts, trial, ours)]
            print(
                f"{pair.name}, {trial.max_distance:g}: {np.median(errors):.3f}, {max(errors):.3f}"
            )


if __name__ == "__main__":
    print_accuracy(Path(sys.argv[1]) if sys.argv[1:] else None)
