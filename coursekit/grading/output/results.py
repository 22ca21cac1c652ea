"""The folder that an instructor gets: the sheet, the feedback pages and the class report."""

import json
import shutil
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean, median

from coursekit.errors import CourseError
from coursekit.feedback import TEMPLATES, error_message, feedback_page
from coursekit.files import refuse_to_overwrite, write_whole
from coursekit.gradebook.marks import task_marks
from coursekit.gradebook.records import Record
from coursekit.grading.exam import Exam
from coursekit.grading.output.sheet import sheet_row, sheet_text
from coursekit.grading.submission.cells import Ungradable
from coursekit.grading.submission.paper import Paper
from coursekit.roles import grade_id, role, task_of

SHEET, REPORT = "grades.csv", "report.html"
OWN = ".grading"  # says which files here are the grader's, and holds the download during a run
BINS = 10
FEW = 5  # students


@dataclass
class TaskSummary:
    """How the class did on one task."""

    scores: list[float] = field(default_factory=list)
    most: float = 0
    mistakes: Counter[str] = field(default_factory=Counter)

    def commonest_mistake(self) -> list[tuple[str, int]]:
        """Return its message and count, if any. A tie does not go by who finished first."""
        return sorted(self.mistakes.items(), key=lambda pair: (-pair[1], pair[0]))[:1]


def split_repairs(repairs: dict[str, list[str]]) -> tuple[dict[str, int], dict[str, list[str]]]:
    """Return the repairs that most of the class needed, counted, and each student's other ones.

    Once the instructor has mended a visible test, every notebook holds an outdated copy of it.
    """
    counts = Counter(line for lines in repairs.values() for line in lines)
    widespread = {line: n for line, n in counts.items() if n > max(FEW, len(repairs) / 2)}
    others = {s: [line for line in lines if line not in widespread] for s, lines in repairs.items()}
    return widespread, {student: lines for student, lines in others.items() if lines}


class Results:
    """Takes in one student at a time, and keeps only their row and their notes."""

    def __init__(self, out: Path, exam: Exam) -> None:
        self.out, self.exam, self.unpacked = out, exam, out / OWN / "download"
        self.manifest = out / OWN / "manifest.json"
        self.rows: dict[str, dict[str, str]] = {}
        self.repairs: dict[str, list[str]] = {}
        self.concerns: dict[str, list[str]] = {}
        self.pages: dict[str, str] = {}
        graded = [c for c in exam.master.cells if role(c) in ("test", "written")]
        self.tasks: dict[str, TaskSummary] = defaultdict(TaskSummary)
        for cell in graded:
            self.tasks[task_of(grade_id(cell))].most += cell.metadata.nbgrader.points
        self.most = sum(task.most for task in self.tasks.values())
        earlier = json.loads(self.manifest.read_bytes()) if self.manifest.exists() else {}
        if earlier.get("homework", exam.name) != exam.name:
            raise CourseError(f"{out} holds the marks of {earlier['homework']}; use a new folder")
        self.earlier: set[str] = set(earlier.get("files", []))
        self._require_free([SHEET, REPORT])
        shutil.rmtree(self.unpacked, ignore_errors=True)  # a killed run's

    def begin(self, file_names: dict[str, str]) -> None:
        """Delete an earlier run's files, so that none can outlive this one and mislead."""
        self.pages = {student: f"feedback/{name}.html" for student, name in file_names.items()}
        self._require_free(list(self.pages.values()))
        for name in self.earlier:
            (self.out / name).unlink(missing_ok=True)
        files = [SHEET, REPORT, *self.pages.values()]
        write_whole(self.manifest, json.dumps({"homework": self.exam.name, "files": files}))

    def add(self, paper: Paper, record: Record, notes: list[str]) -> None:
        """Add a student who has marks."""
        student, marks = record.student, task_marks(record.marks, paper.notebook)
        write_whole(self.out / self.pages[student], feedback_page(paper.notebook, record))
        self.rows[student] = sheet_row(student, marks)
        self.repairs[student] = list(dict.fromkeys(paper.repairs))
        self.concerns[student] = list(dict.fromkeys(notes + paper.concerns))
        tests = [cell for cell in paper.notebook.cells if role(cell) == "test"]
        for task, mark in marks.items():
            if mark.score is not None:
                self.tasks[task].scores.append(mark.score)
            told = (error_message(cell) for cell in tests if task_of(grade_id(cell)) == task)
            if first := next(filter(None, told), None):
                self.tasks[task].mistakes[first] += 1

    def add_ungradable(self, student: str, fault: Ungradable, notes: list[str]) -> None:
        """Add a student who has no score."""
        status, explanation = fault.args
        page = TEMPLATES.get_template("ungraded.html.j2").render(
            homework=self.exam.name, student=student, explanation=explanation
        )
        write_whole(self.out / self.pages[student], page)
        row = {"student": student, "status": status, "score": "", "max_score": f"{self.most:g}"}
        self.rows[student] = row | dict.fromkeys(self.tasks, "")
        self.concerns[student] = [f"No score. {explanation}", *notes]

    def finish(self, absent: list[str]) -> None:
        """Write the sheet and the report. `absent` students are in the gradebook alone."""
        self.rows = {student: self.rows[student] for student in self.pages}
        unscored_first = sorted(self.pages, key=lambda student: bool(self.rows[student]["score"]))
        self.concerns = {s: self.concerns[s] for s in unscored_first if self.concerns[s]}
        widespread, self.repairs = split_repairs({s: self.repairs.get(s, []) for s in self.pages})
        scores = [float(row["score"]) for row in self.rows.values() if row["score"]]
        bins = Counter(min(int(BINS * score / self.most), BINS - 1) for score in scores)
        report = TEMPLATES.get_template("report.html.j2").render(
            homework=self.exam.name,
            results=self,
            scores=scores,
            averages=(mean(scores), median(scores)) if scores else None,
            bins=[(k * self.most / BINS, (k + 1) * self.most / BINS, bins[k]) for k in range(BINS)],
            absent=absent,
            widespread=widespread,
        )
        write_whole(self.out / REPORT, report)
        write_whole(self.out / SHEET, sheet_text(list(self.rows.values())))

    def with_status(self, status: str) -> list[str]:
        """List the students who have a status."""
        return [student for student, row in self.rows.items() if row["status"] == status]

    def _require_free(self, names: list[str]) -> None:
        refuse_to_overwrite(self.out, [name for name in names if name not in self.earlier])
