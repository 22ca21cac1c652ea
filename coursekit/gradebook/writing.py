"""Writing nbgrader's gradebook.

A student's rows are written in SQL, by key. nbgrader's own classes total the whole class each time
that one is loaded, which would make the time grow with the square of the class.
"""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbformat import NotebookNode
from nbgrader import api, utils
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import NullPool, create_engine, inspect, text
from sqlalchemy.exc import DatabaseError
from traitlets.config.loader import PyFileConfigLoader

from coursekit.errors import CourseError
from coursekit.gradebook.records import Record, read_record, submission_key
from coursekit.roles import grade_id, is_answer, role
from coursekit.workspace import CONFIG, GRADEBOOK, gradebook_url

# What a person has entered, by table.
MANUAL = {"grade": ("manual_score", "extra_credit"), "comment": ("manual_comment",)}
Entries = dict[str, dict[str, dict[str, Any]]]  # by table, cell and column


class GradebookWriter:
    """One homework's part of the gradebook. Call `record_master` first, and `commit` to save."""

    def __init__(self, root: Path, homework: str) -> None:
        settings = PyFileConfigLoader(CONFIG, str(root)).load_config()
        course = settings.CourseDirectory.get("course_id", "default_course")
        _stamp_if_new(gradebook_url(root))
        self.book = api.Gradebook(gradebook_url(root), course)
        self.name, self.commit = homework, self.book.db.commit
        self.close = self.book.close

    def students(self) -> set[str]:
        """Return those who have a submission."""
        query = "SELECT student_id FROM submitted_assignment WHERE assignment_id = :id"
        return set(self._sql(query, id=self.assignment).scalars())

    def record(self, student: str) -> Record:
        """Return a student's marks and comments."""
        return read_record(self.book, self.name, student)

    def save(self, student: str, notebook: NotebookNode) -> None:
        """Store the automatic marks of a notebook that has been run, beside the manual ones."""
        key = submission_key(self.book, self.name, student) or self._enrol(student)
        for cell in notebook.cells:
            where = {"key": key, "cell": self.cells["grade"].get(grade_id(cell))}
            if where["cell"]:
                self._sql(
                    "UPDATE grade SET auto_score = :score, needs_manual_grade = CASE "
                    "WHEN manual_score IS NULL THEN :score IS NULL ELSE needs_manual_grade END "
                    "WHERE cell_id = :cell AND notebook_id = :key",
                    score=utils.determine_grade(cell)[0],
                    **where,
                )
            if is_answer(cell):
                is_blank = cell.metadata.nbgrader.get("checksum") == utils.compute_checksum(cell)
                comment = "No response." if is_blank else None
                self._update("comment", key, grade_id(cell), {"auto_comment": comment})

    def void(self, student: str) -> None:
        """Erase automatic marks that are out of date, so that nobody exports them meanwhile."""
        if key := submission_key(self.book, self.name, student):
            for cell in self.cells["grade"]:
                self._update("grade", key, cell, {"auto_score": None})

    def manual_entries(self, student: str) -> Entries:
        """Return what people have entered for a student."""
        key, entries = submission_key(self.book, self.name, student), Entries()
        for table, columns in MANUAL.items() if key else ():
            query = f"SELECT {', '.join(columns)} FROM {table} WHERE cell_id = :cell"
            for name, cell in self.cells[table].items():
                row = self._sql(f"{query} AND notebook_id = :key", cell=cell, key=key).one()
                if any(value is not None for value in row):
                    entries.setdefault(table, {})[name] = row._asdict()
        return entries

    def enter(self, student: str, entries: Entries) -> None:
        """Set columns of a student's rows, skipping cells that the homework no longer has."""
        key = submission_key(self.book, self.name, student)
        for table, cells in entries.items():
            for name in cells.keys() & self.cells[table].keys():
                self._update(table, key, name, cells[name])

    def remove(self, student: str) -> None:
        """Delete a student's submission, so that they have no score."""
        if key := submission_key(self.book, self.name, student):
            for table, cells in self.cells.items():
                for cell in cells.values():
                    where = "cell_id = :cell AND notebook_id = :key"
                    self._sql(f"DELETE FROM {table} WHERE {where}", cell=cell, key=key)
            self._sql("DELETE FROM submitted_notebook WHERE id = :key", key=key)
            self._sql(
                "DELETE FROM submitted_assignment WHERE assignment_id = :id AND student_id = :who",
                id=self.assignment,
                who=student,
            )

    def _sql(self, statement: str, /, **values: Any) -> Any:
        return self.book.db.execute(text(statement), values)

    def _update(self, table: str, key: str | None, name: str, values: dict[str, Any]) -> None:
        columns = api.Base.metadata.tables[table].c
        where = (columns.cell_id == self.cells[table][name], columns.notebook_id == key)
        self.book.db.execute(columns.id.table.update().where(*where).values(values))

    def _insert(self, table: str, /, **values: Any) -> str:
        values = {"id": uuid4().hex} | values
        self.book.db.execute(api.Base.metadata.tables[table].insert(), values)
        return str(values["id"])

    def _enrol(self, student: str) -> str:
        self._sql("INSERT OR IGNORE INTO student (id) VALUES (:id)", id=student)
        entry = self._insert(
            "submitted_assignment", assignment_id=self.assignment, student_id=student
        )
        key = self._insert("submitted_notebook", assignment_id=entry, notebook_id=self.notebook)
        for table, cells in self.cells.items():
            for cell in cells.values():
                self._insert(table, cell_id=cell, notebook_id=key)
        return key

    def record_master(self, master: NotebookNode, blanks: dict[str, NotebookNode]) -> None:
        """Bring the homework's cells up to date in one transaction, even if it has submissions.

        `blanks` are its named cells as they were handed out.
        """
        book, db = self.book, self.book.db
        self.assignment = book.update_or_create_assignment(self.name).id
        kernel = json.dumps(master.metadata.get("kernelspec", {}))
        notebook = book.update_or_create_notebook(self.name, self.name, kernelspec=kernel)
        self.notebook = notebook.id
        named = {grade_id(cell): cell for cell in master.cells if role(cell)}
        grades = {
            name: {"max_score": float(cell.metadata.nbgrader.points), "cell_type": cell.cell_type}
            for name, cell in named.items()
            if utils.is_grade(cell)
        }
        answers: dict[str, Any] = {n: {} for n, cell in named.items() if utils.is_solution(cell)}
        sources = {
            name: _source_columns(blanks[name] if name in answers else cell)
            for name, cell in named.items()
        }
        query = "SELECT id FROM submitted_notebook WHERE notebook_id = :id"
        submitted = list(self._sql(query, id=self.notebook).scalars())
        self.cells: dict[str, dict[str, str]] = {}
        for kind, old, wanted, table in (
            (api.GradeCell, list(notebook.grade_cells), grades, "grade"),
            (api.SolutionCell, list(notebook.solution_cells), answers, "comment"),
            (api.SourceCell, list(notebook.source_cells), sources, None),
        ):
            rows = {row.name: row for row in old}
            for name in rows.keys() - wanted.keys():
                if table:
                    self._sql(f"DELETE FROM {table} WHERE cell_id = :id", id=rows[name].id)
                db.delete(rows.pop(name))
            for name, columns in wanted.items():
                if name not in rows:
                    rows[name] = kind(id=uuid4().hex, name=name, notebook=notebook, **columns)
                    db.add(rows[name])
                    for key in submitted if table else ():
                        self._insert(str(table), cell_id=rows[name].id, notebook_id=key)
                for column, value in columns.items():
                    setattr(rows[name], column, value)
            if table:
                self.cells[table] = {name: row.id for name, row in rows.items()}
        self.commit()


@contextmanager
def open_gradebook(root: Path, homework: str) -> Iterator[GradebookWriter]:
    """Open a course's gradebook, and name the cause if it is damaged or locked."""
    try:
        with closing(GradebookWriter(root, homework)) as gradebook:
            yield gradebook
    except DatabaseError as error:
        raise CourseError(f"cannot write to {root / GRADEBOOK}: {error.orig}") from None


def _stamp_if_new(url: str) -> None:
    """Give a new gradebook its version. nbgrader would start a program for that, taking seconds."""
    with create_engine(url, poolclass=NullPool).begin() as connection:
        if not inspect(connection).get_table_names():
            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")


def _source_columns(cell: NotebookNode) -> dict[str, Any]:
    return {
        "cell_type": cell.cell_type,
        "locked": utils.is_locked(cell),
        "source": cell.source,
        "checksum": utils.compute_checksum(cell),
    }
