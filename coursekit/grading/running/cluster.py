"""Running papers on a Dask cluster. Its workers need this package, but no course folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

from distributed import Client, WorkerPlugin, get_worker

from coursekit.errors import CourseError
from coursekit.grading.exam import Exam
from coursekit.grading.running.pool import Pool, Runner
from coursekit.grading.submission.paper import Paper


class PoolPlugin(WorkerPlugin):
    """Gives each worker a pool, including one that joins or restarts later."""

    def __init__(self, exam: Exam, private: list[Path]) -> None:
        self.exam, self.private = exam, list(map(str, private))  # a Windows path cannot travel
        self.pool: Pool | CourseError | None = None

    def setup(self, worker: Any) -> None:
        """Open the pool, or keep the refusal for the first paper."""
        try:
            self.pool = Pool(self.exam, list(map(Path, self.private)), worker.local_directory)
        except CourseError as error:
            self.pool = CourseError(f"on the worker {worker.address}, {error}")

    def teardown(self, worker: Any) -> None:
        """Close the pool."""
        if isinstance(self.pool, Pool):
            self.pool.close()


@contextmanager
def cluster_runner(exam: Exam, private: list[Path], address: str) -> Iterator[Runner]:
    """Run papers on a scheduler's workers. Dask runs those of a lost worker again elsewhere."""
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CourseError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        if not (threads := sum(client.nthreads().values())):
            raise CourseError(f"the scheduler at {address} has no workers")
        name = f"course-grade-{uuid4().hex}"
        client.register_plugin(PoolPlugin(exam, private), name=name)
        try:
            executor = client.get_executor(pure=False)
            yield Runner(lambda paper: executor.submit(_run, name, paper), threads)
        finally:
            client.unregister_worker_plugin(name)


def _run(plugin: str, paper: Paper) -> Paper:
    pool = get_worker().plugins[plugin].pool  # type: ignore[attr-defined]
    if isinstance(pool, CourseError):
        raise pool
    done: Paper = pool.run(paper)
    return done
