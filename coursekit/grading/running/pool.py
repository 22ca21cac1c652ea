"""One machine's examiners, and what they share: the week's packages and their compiled kernels."""

import json
import re
import sys
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Lock

from coursekit.contents import files_under
from coursekit.files import write_whole
from coursekit.grading import sandbox
from coursekit.grading.exam import Exam
from coursekit.grading.examiner.student_process import KERNEL_CACHE
from coursekit.grading.running import work_folder
from coursekit.grading.running.examiner_process import ExaminerProcess
from coursekit.grading.running.notebook_run import NotebookRun
from coursekit.grading.submission.paper import Paper

ALWAYS_LOADED = ("robustlib", "scipy.linalg")
IMPORTED = re.compile(r"(?m)^(?:from|import) ([\w.]+)")
LAZY_MODULE = re.compile(r"\b(datasets|figures|images)\.")
MOST_KERNEL_REQUEST, COMPILE_SECONDS = 100_000, 300  # characters; seconds


@dataclass(frozen=True)
class Runner:
    """A way to start a paper in some machine's pool, and how many can run at once."""

    submit: Callable[[Paper], Future[Paper]]
    width: int


class Pool:
    """Runs papers, from any number of threads. `private` paths stay closed wherever they lie."""

    def __init__(self, exam: Exam, private: list[Path], scratch: str | None = None) -> None:
        if exam.settings.confined:
            sandbox.require_confinement()
        self.exam = exam
        self.scratch = TemporaryDirectory(prefix="course-", dir=scratch, ignore_cleanup_errors=True)
        self.place = Path(self.scratch.name).resolve()
        packages, self.trusted = self.place / "packages", self.place / "trusted"
        for folder, files in (packages, exam.students_files), (self.trusted, exam.examiners_files):
            for name, content in files.items():
                write_whole(folder / name, content)
        code = "\n".join(cell.source for cell in exam.release.cells if cell.cell_type == "code")
        lazy = [f"robustlib.{name}" for name in set(LAZY_MODULE.findall(code))]
        private = [*private, self.place]
        readable = sandbox.readable_paths(private) if exam.settings.confined else []
        self.settings = {
            "forks": exam.settings.forks and sys.platform == "linux",
            "confined": exam.settings.confined,
            "packages": str(packages),
            "preload": [*ALWAYS_LOADED, *IMPORTED.findall(code), *lazy],
            "readable": [str(packages), *readable],
            "listable": [str(packages), *map(str, sandbox.package_folders())],
        }
        self.examiners: list[ExaminerProcess] = []
        self.free: SimpleQueue[ExaminerProcess] = SimpleQueue()
        self.kernels: dict[str, bytes] = {}  # the files of numba's cache
        self.lock, self.compiling = Lock(), Lock()

    def add_examiner(self) -> None:
        """Start another examiner, which gets ready in the background."""
        with self.lock:
            place = self.place / f"examiner{len(self.examiners)}"
            self.examiners.append(ExaminerProcess(place, self.trusted, self.settings))
            self.free.put(self.examiners[-1])

    def run(self, paper: Paper) -> Paper:
        """Run a paper, and return it with its outputs."""
        examiner = self._free_examiner()
        examiner.spare = COMPILE_SECONDS
        try:
            run = NotebookRun(
                paper,
                examiner,
                self.exam.settings.time_limit,
                begin=lambda: examiner.begin(self.exam.tasks, paper.files | self.kernels),
            )
            run.run()
            if run.is_alive:
                self._compile_for_the_rest(examiner)
        finally:
            examiner.end()
            self.free.put(examiner)
        paper.files = {}
        return paper

    def close(self) -> None:
        """End every process, and delete every file."""
        for examiner in self.examiners:
            examiner.close()
            with suppress(OSError):
                work_folder.empty(examiner.folder)
        self.scratch.cleanup()

    def _free_examiner(self) -> ExaminerProcess:
        while True:
            try:
                return self.free.get_nowait()
            except Empty:
                self.add_examiner()

    def _compile_for_the_rest(self, examiner: ExaminerProcess) -> None:
        """Compile afresh, where no student's code has run, the kernels that this one needed."""
        outcome, _ = examiner.step(self.exam.settings.time_limit, "ask", "compiled_here")
        for _, wanted in outcome.outputs:
            if len("[]") < len(wanted) < MOST_KERNEL_REQUEST:
                with self.compiling:
                    examiner.begin([], self.kernels)
                    done, _ = examiner.step(
                        COMPILE_SECONDS, "ask", "compile_all", json.loads(wanted)
                    )
                    if not done.is_fatal:
                        files = files_under(examiner.folder / KERNEL_CACHE)
                        self.kernels = {
                            file.relative_to(examiner.folder).as_posix(): file.read_bytes()
                            for file in files
                        }
