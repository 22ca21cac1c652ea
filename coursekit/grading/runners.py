"""Where papers are run: on this machine's cores, or on a Dask cluster. The marks are the same."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from coursekit.grading.exam import Exam
from coursekit.grading.hall import Hall
from coursekit.grading.paper import Paper


@dataclass(frozen=True)
class Runner:
    """A way to start a paper, and how many it can run at once."""

    submit: Callable[[Paper], Future[Paper]]
    width: int


@contextmanager
def local_runner(exam: Exam, private: list[Path], jobs: int) -> Iterator[Runner]:
    """Run `jobs` papers at a time here. The threads only wait, for processes that do the work."""
    threads = ThreadPoolExecutor(jobs)
    with closing(Hall(exam, private)) as hall:
        for _ in range(jobs):
            hall.add_desk()
        try:
            yield Runner(lambda paper: threads.submit(hall.sit, paper), jobs)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
