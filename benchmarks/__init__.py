"""The library's speed and accuracy beside its peers. Run `python -m benchmarks --help`."""

import os

# Everyone gets one thread. These are read once, when the libraries load.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
    os.environ[variable] = "1"
