"""Grading a class. Papers run elsewhere; this process alone writes marks, a student at a time."""

import shutil
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from hashlib import file_digest, sha256
from pathlib import Path

from coursekit.errors import CourseError
from coursekit.gradebook.writing import GradebookWriter, open_gradebook
from coursekit.grading.exam import Exam
from coursekit.grading.output.archive import Archive
from coursekit.grading.output.names import file_names, folder_name
from coursekit.grading.output.results import Results
from coursekit.grading.rehearsal import model_paper, require_full_marks
from coursekit.grading.running.local import default_jobs, local_runner
from coursekit.grading.running.pool import Runner
from coursekit.grading.submission.cells import Ungradable
from coursekit.grading.submission.paper import Paper, prepare
from coursekit.lms.downloads.intake import HandIn, read_download
from coursekit.roles import grade_id, task_of
from coursekit.text import encodable

Progress = Callable[[int, int], object]  # given the students done, and all


@dataclass
class Entry:
    """One student of the download."""

    hand_in: HandIn
    archive: Archive
    fingerprint: str
    is_current: bool  # the archive holds a run with this fingerprint


def grade_class(
    root: Path,
    exam: Exam,
    submissions: Path,
    out: Path,
    progress: Progress,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
) -> Results:
    """Grade a download into `out` and the course at `root`, running only what has changed."""
    if out.resolve().is_relative_to(submissions.resolve()):
        raise CourseError(f"{out} lies inside {submissions}; put the marks somewhere else")
    results = Results(out, exam)
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, results.unpacked, ignore_errors=True)
        hand_ins = [_encodable(found) for found in read_download(submissions, results.unpacked)]
        names = file_names([hand_in.student for hand_in in hand_ins])
        entries = [_entry(hand_in, names[hand_in.student], root, exam) for hand_in in hand_ins]
        kept = [entry for entry in entries if entry.is_current and not force]
        fresh = [entry for entry in entries if force or not entry.is_current]
        private = [path.resolve() for path in (root, submissions, out)]
        running = _open_runner(exam, private, min(len(fresh), jobs or default_jobs()), scheduler)
        runner = stack.enter_context(running) if fresh else None
        rehearsal = runner.submit(model_paper(exam)) if runner else None
        gradebook = stack.enter_context(open_gradebook(root, exam.name))
        if rehearsal:
            require_full_marks(rehearsal.result())
        results.begin(names)
        gradebook.record_master(exam.master, exam.blanks)
        batch = Batch(exam, gradebook, results, lambda: progress(len(results.rows), len(names)))
        for entry in fresh:
            if not entry.is_current:
                gradebook.void(entry.hand_in.student)
        gradebook.commit()
        for entry in kept:
            batch.publish(entry, entry.archive.load())
        if runner:
            batch.run(fresh, runner)
        results.finish(sorted(gradebook.students() - names.keys()))
    return results


def _encodable(found: HandIn) -> HandIn:
    return HandIn(encodable(found.student), found.files, list(map(encodable, found.notes)))


def _entry(hand_in: HandIn, file_name: str, root: Path, exam: Exam) -> Entry:
    folder = folder_name(hand_in.student, file_name)
    if folder != hand_in.student:
        hand_in.notes.append(f"Formgrader cannot open this id; see autograded/{folder}.")
    archive, fingerprint = Archive(root, folder, exam.name), _fingerprint(hand_in, exam)
    return Entry(hand_in, archive, fingerprint, archive.holds(fingerprint))


def _open_runner(
    exam: Exam, private: list[Path], jobs: int, scheduler: str | None
) -> AbstractContextManager[Runner]:
    """Run papers on a scheduler's workers, or else `jobs` at a time here."""
    if not scheduler:
        return local_runner(exam, private, jobs)
    try:
        from coursekit.grading.running.cluster import cluster_runner
    except ModuleNotFoundError:
        raise CourseError('--scheduler needs Dask: pip install "robustlib[cluster]"') from None
    return cluster_runner(exam, private, scheduler)


def _fingerprint(hand_in: HandIn, exam: Exam) -> str:
    parts = []
    for file in hand_in.files:
        with file.open("rb") as opened:
            parts.append((file.name, file_digest(opened, "sha256").hexdigest()))
    return sha256(ascii([exam.digest, sorted(parts)]).encode()).hexdigest()


@dataclass
class Batch:
    """Writes each student's notebook, then their marks, then their page, so a kill loses none."""

    exam: Exam
    gradebook: GradebookWriter
    results: Results
    advance: Callable[[], object]

    def run(self, entries: list[Entry], runner: Runner) -> None:
        """Keep the runner busy, with only a few papers in memory."""
        running: dict[Future[Paper], Entry] = {}
        waiting = entries[::-1]
        self.advance()
        while waiting or running:
            if waiting and len(running) < 2 * runner.width:
                entry = waiting.pop()
                try:
                    paper = prepare(entry.hand_in.files, self.exam)
                except Exception as error:
                    self._give_up(entry, error)
                else:
                    running[runner.submit(paper)] = entry
                continue
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                entry = running.pop(future)
                if future.cancelled():
                    raise CourseError("the cluster was lost; run the same command to resume")
                if failure := future.exception():
                    self._give_up(entry, failure)
                else:
                    self._store(entry, future.result())

    def publish(self, entry: Entry, paper: Paper | None) -> None:
        """Give out the marks of a paper that is in the archive."""
        assert paper is not None
        student = entry.hand_in.student
        self.gradebook.save(student, paper.notebook)
        self.gradebook.enter(student, entry.archive.entries_set_aside())
        self.gradebook.commit()
        entry.archive.set_aside.unlink(missing_ok=True)
        self.results.add(paper, self.gradebook.record(student), entry.hand_in.notes)
        self.advance()

    def _store(self, entry: Entry, paper: Paper) -> None:
        student = entry.hand_in.student
        manual = self.gradebook.manual_entries(student) or entry.archive.entries_set_aside()
        if marked := manual.get("grade"):
            before, now = _answers(entry.archive.load()), _answers(paper)
            tasks = {task for task in now if before.get(task) != now[task]}
            changed = [name for name in marked if task_of(name) in tasks]
            flags = {name: {"needs_manual_grade": True} for name in changed}
            self.gradebook.enter(student, {"grade": flags})
            self.gradebook.commit()
            paper.concerns += [
                f"{name} has changed since it was marked by hand." for name in changed
            ]
        entry.archive.store(paper, entry.fingerprint, self.exam.master)
        self.publish(entry, paper)

    def _give_up(self, entry: Entry, error: BaseException) -> None:
        """Leave one student without a score. Only a fault that is not theirs stops the batch."""
        if isinstance(error, CourseError):
            raise error
        if not isinstance(error, Ungradable):
            error = Ungradable("grader failed", f"Grading stopped with {error!r:.300}.")
        student = entry.hand_in.student
        entry.archive.withdraw(self.gradebook.manual_entries(student))
        self.gradebook.remove(student)
        self.gradebook.commit()
        self.results.add_ungradable(student, error, entry.hand_in.notes)
        self.advance()


def _answers(paper: Paper | None) -> dict[str, str]:
    cells = paper.notebook.cells if paper else []
    return {grade_id(cell): cell.metadata.get("typed", cell.source) for cell in cells}
