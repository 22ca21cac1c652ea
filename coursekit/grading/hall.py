"""One machine's desks, and what they share: the week's packages and their compiled kernels."""

import json
import re
import sys
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Lock

from coursekit.contents import files_under
from coursekit.grading import folders, installation
from coursekit.grading.desk import Desk
from coursekit.grading.exam import Exam
from coursekit.grading.nursery import KERNEL_CACHE
from coursekit.grading.paper import Paper
from coursekit.grading.sitting import Sitting

ALWAYS_LOADED = ("robustlib", "scipy.linalg")
IMPORTED = re.compile(r"(?m)^(?:from|import) ([\w.]+)")
LAZY_MODULE = re.compile(r"\b(datasets|figures|images)\.")
MOST_KERNEL_REQUEST, COMPILE_SECONDS = 100_000, 300  # characters; seconds


class Hall:
    """Runs papers, from any number of threads. `private` paths stay closed wherever they lie."""

    def __init__(self, exam: Exam, private: list[Path], scratch: str | None = None) -> None:
        if exam.settings.confined:
            installation.require_confinement()
        self.exam = exam
        self.scratch = TemporaryDirectory(prefix="course-", dir=scratch, ignore_cleanup_errors=True)
        self.place = Path(self.scratch.name).resolve()
        packages = self.place / "packages"
        for name, content in exam.packages.items():
            (packages / name).parent.mkdir(parents=True, exist_ok=True)
            (packages / name).write_bytes(content)
        code = "\n".join(cell.source for cell in exam.release.cells if cell.cell_type == "code")
        lazy = [f"robustlib.{name}" for name in set(LAZY_MODULE.findall(code))]
        private = [*private, self.place]
        readable = installation.readable_paths(private) if exam.settings.confined else []
        self.settings = {
            "forks": exam.settings.forks and sys.platform == "linux",
            "confined": exam.settings.confined,
            "packages": str(packages),
            "preload": [*ALWAYS_LOADED, *IMPORTED.findall(code), *lazy],
            "readable": [str(packages), *readable],
            "listable": [str(packages), *map(str, installation.package_folders())],
        }
        self.desks: list[Desk] = []
        self.free: SimpleQueue[Desk] = SimpleQueue()
        self.kernels: dict[str, bytes] = {}  # the files of numba's cache
        self.lock, self.compiling = Lock(), Lock()

    def add_desk(self) -> None:
        """Start another desk, which gets ready in the background."""
        with self.lock:
            self.desks.append(Desk(self.place / f"desk{len(self.desks)}", self.settings))
            self.free.put(self.desks[-1])

    def sit(self, paper: Paper) -> Paper:
        """Run a paper, and return it with its outputs."""
        desk = self._free_desk()
        try:
            sitting = Sitting(
                paper,
                desk,
                self.exam.settings.time_limit,
                begin=lambda: desk.begin(self.exam.tasks, paper.files | self.kernels),
            )
            sitting.run()
            if sitting.is_alive:
                self._compile_for_the_rest(desk)
        finally:
            desk.end()
            self.free.put(desk)
        paper.files = {}
        return paper

    def close(self) -> None:
        """End every process, and delete every file."""
        for desk in self.desks:
            desk.close()
            with suppress(OSError):
                folders.empty(desk.folder)
        self.scratch.cleanup()

    def _free_desk(self) -> Desk:
        while True:
            try:
                return self.free.get_nowait()
            except Empty:
                self.add_desk()

    def _compile_for_the_rest(self, desk: Desk) -> None:
        """Compile afresh, where no student's code has run, the kernels that this one needed."""
        outcome, _ = desk.step(self.exam.settings.time_limit, "ask", "compiled_here")
        for _, wanted in outcome.outputs:
            if len("[]") < len(wanted) < MOST_KERNEL_REQUEST:
                with self.compiling:
                    desk.begin([], self.kernels)
                    done, _ = desk.step(COMPILE_SECONDS, "ask", "compile_all", json.loads(wanted))
                    if not done.is_fatal:
                        files = files_under(desk.folder / KERNEL_CACHE)
                        self.kernels = {
                            file.relative_to(desk.folder).as_posix(): file.read_bytes()
                            for file in files
                        }
