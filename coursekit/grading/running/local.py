"""Running papers on this machine's cores."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

from coursekit.grading.exam import Exam
from coursekit.grading.running.pool import Pool, Runner

MOST_DEFAULT_JOBS = 8  # each may take 2 GB


def default_jobs() -> int:
    """Return how many papers to run at a time: one for each core that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_DEFAULT_JOBS)


@contextmanager
def local_runner(exam: Exam, private: list[Path], jobs: int) -> Iterator[Runner]:
    """Run `jobs` papers at a time here. The threads only wait, for processes that do the work."""
    threads = ThreadPoolExecutor(jobs)
    with closing(Pool(exam, private)) as pool:
        for _ in range(jobs):
            pool.add_examiner()
        try:
            yield Runner(lambda paper: threads.submit(pool.run, paper), jobs)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
