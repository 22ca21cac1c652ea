"""The library as a guest in a program: its memory, its interrupts, and what it needs installed."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

import robustlib as rl
from tests.library.scenes import scene


def run_python(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True, timeout=300).strip()


def test_importing_the_library_loads_nothing_heavy():
    heavy = "{'matplotlib', 'cv2', 'numba', 'scipy', 'coursekit'}"
    assert run_python(f"import sys, robustlib; print({heavy} & set(sys.modules))") == "set()"


def test_a_second_process_compiles_nothing():
    code = """
import numpy as np, robustlib as rl
from numba.core import event
points = np.random.default_rng(0).uniform(0, 99, (30, 2))
with event.install_recorder("numba:compile") as compiled:
    for family in (rl.Line, rl.Circle, rl.Homography):
        rl.ransac(family, *[points] * len(family.data_widths), threshold=3, min_inliers=1, rng=0)
print(len(compiled.buffer))
"""
    run_python(code)
    assert run_python(code) == "0"


def test_importing_images_does_not_load_numba():
    assert run_python("import sys, robustlib.images; print('numba' in sys.modules)") == "False"


def test_the_missing_extra_is_named():
    code = """
import sys, robustlib
sys.modules["cv2"] = None
try:
    robustlib.images
except ImportError as error:
    print(error)
"""
    assert 'pip install "robustlib[images]"' in run_python(code)


def test_a_kernel_runs_where_it_cannot_be_cached():
    code = """
from robustlib.kernels.compiling import kernel
print(kernel(lambda x: 2 * x)(21))  # code with no file has no cache folder
"""
    assert run_python(code) == "42"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no interval timer")
def test_a_long_fit_can_be_interrupted():
    code = """
import signal, numpy as np, robustlib as rl
noise = np.random.default_rng(0).uniform(0, 640, (2, 5000, 2))
signal.signal(signal.SIGALRM, signal.default_int_handler)  # what SIGINT runs
for fit in (
    lambda: rl.ransac(rl.Homography, *noise, threshold=1, min_inliers=1),
    lambda: rl.lstsq(noise[0] + 1e6, noise[1]),
):
    fit()
    for _ in range(10):
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.01)
            while True:
                fit()
        except KeyboardInterrupt:
            print("x", end="")
"""
    assert run_python(code) == "x" * 20


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no interval timer")
def test_a_search_that_would_take_days_can_be_interrupted():
    code = """
import signal, numpy as np, robustlib as rl
noise = np.random.default_rng(0).uniform(0, 640, (2, 50_000, 2))
rl.ransac(rl.Homography, *noise[:, :500], threshold=1, min_inliers=1)
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 1)
try:
    rl.ransac(rl.Homography, *noise, threshold=0.01, max_trials=10**13)
except KeyboardInterrupt:
    print("stopped")
"""
    assert run_python(code) == "stopped"


@pytest.mark.parametrize("family", [rl.Plane, rl.Circle, rl.Homography])
def test_large_data_need_a_few_times_their_memory(family):
    def fit_both_ways(data):
        return family.fit(*data), rl.ransac(family, *data, threshold=4, rng=0).model

    fit_both_ways(scene(family, 0, noise=1).data)  # loads the kernels
    truth = scene(family, 0, 500_000, noise=1)
    tracemalloc.start()
    models = fit_both_ways(truth.data)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5 * sum(array.nbytes for array in truth.data)
    assert max(map(truth.error, models)) < 0.05


def test_a_few_rows_can_settle_a_fit_to_large_data():
    src = np.linspace([0, 0], [600, 300], 200_000)
    src[[1, 3]] = [[0, 300], [500, 0]]
    assert rl.Homography.fit(src, 2 * src).residuals(src, 2 * src).max() < 1e-6
