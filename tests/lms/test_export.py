import csv
import io
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbgrader.api import Gradebook

from coursekit.errors import CourseError
from coursekit.gradebook.totals import Total, read_totals
from coursekit.lms.sheets.filling import fill
from coursekit.lms.sheets.layouts import read_layout
from coursekit.lms.sheets.matching import choose_column
from coursekit.lms.sheets.sheet import Sheet
from coursekit.workspace import gradebook_url

HOMEWORK = "hw06_ransac"
SHEETS = {path.stem: path for path in Path(__file__).with_name("sheets").glob("*.csv")}
COLUMN = {"canvas": 6, "moodle": 4, "blackboard": 8}
STUDENTS = {
    "canvas": ["leeann_41", "leeann_42", "müllerzoë_43", "okoropat_44"],
    "moodle": ["Ann Lee_41", "Ann Lee_42", "Zoë Müller_43", "Pat Okoro_44"],
    "blackboard": ["alee", "alee2", "zmuller", "pokoro"],
}
# Each is an automatic mark for the code, and a manual one for the written answer.
MARKS = [(70, 14.5), (0, 0), (80, None), (None, None)]


def write_gradebook(root, marks):
    with Gradebook(gradebook_url(root)) as book, book.db.no_autoflush:
        book.add_assignment(HOMEWORK)
        book.add_notebook(HOMEWORK, HOMEWORK)
        book.add_grade_cell("code", HOMEWORK, HOMEWORK, max_score=80, cell_type="code")
        book.add_grade_cell("essay", HOMEWORK, HOMEWORK, max_score=20, cell_type="markdown")
        for student, (automatic, manual) in marks.items():
            book.add_student(student)
            book.add_submission(HOMEWORK, student)
            book.find_grade("code", HOMEWORK, HOMEWORK, student).auto_score = automatic
            book.find_grade("essay", HOMEWORK, HOMEWORK, student).manual_score = manual
        book.db.commit()


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    for folder in "robustlib", "solutions":
        (root / folder).mkdir()
    (root / "nbgrader_config.py").touch()
    (root / f"solutions/{HOMEWORK}.py").touch()
    (root / "units.txt").write_text("\n".join([*(f"hw0{n}_a" for n in range(1, 6)), HOMEWORK]))
    write_gradebook(root, dict(zip([*STUDENTS["canvas"], "=1+1"], [*MARKS, (1, 1)], strict=True)))
    return root


def table(text, delimiter=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


def text_of(system):
    return SHEETS[system].read_text(encoding="utf-8")


def filled(tmp_path, content, students, column=None, position=6):
    (tmp_path / "sheet").write_bytes(content.encode() if isinstance(content, str) else content)
    layout = read_layout(tmp_path / "sheet")
    totals = [
        Total(84.5, 100, 2, 2),
        Total(0, 100, 2, 2),
        Total(80, 100, 1, 2),
        Total(0, 100, 0, 2),
    ]
    chosen = choose_column(layout, HOMEWORK, position, column)
    return fill(layout, chosen, dict(zip(students, totals, strict=False)))


def test_the_command_fills_a_new_file_and_accounts_for_everyone(command, root, tmp_path, capsys):
    before, out = (root / "gradebook.db").read_bytes(), tmp_path / "filled.csv"
    arguments = "export", "hw06", str(SHEETS["canvas"]), "--out", str(out)
    assert command(root / "solutions", *arguments) == 0
    expected = text_of("canvas").replace("9.50,,", "9.50,8.45,").replace("8.00,,", "8.00,0,")
    assert out.read_text(encoding="utf-8") == expected
    said = capsys.readouterr().out
    for words in [
        "2 of 5 rows of 'Homework 6: RANSAC (701)', scaled from 100 points to 10",
        "still to be marked (1):\n  müllerzoë_43",
        "not graded (1):\n  okoropat_44",
        "not in the sheet (1):\n  =1+1",
        "or not gradable) (1):\n  Silva, Rui (45)",
    ]:
        assert words in said
    assert "exists already" in command(root, *arguments)
    assert (root / "gradebook.db").read_bytes() == before


def test_totals_are_nbgraders_own(root, tmp_path):
    shutil.copy(root / "gradebook.db", tmp_path)
    with Gradebook(gradebook_url(tmp_path)) as book:
        grade = book.find_grade("code", HOMEWORK, HOMEWORK, "leeann_41")
        grade.manual_score, grade.extra_credit, grade.notebook.late_submission_penalty = 60, 2, 5
        book.db.commit()
        score = book.find_submission(HOMEWORK, "leeann_41").score
    totals = read_totals(tmp_path / "gradebook.db", HOMEWORK)
    assert totals["leeann_41"] == Total(score - 5, 100, 2, 2) == Total(71.5, 100, 2, 2)


def test_a_missing_or_damaged_gradebook_is_named(root, tmp_path):
    (tmp_path / "bad.db").write_text("not a database")
    for path, cause in [
        (tmp_path / "none.db", "run `course grade` first"),
        (tmp_path / "bad.db", "cannot read"),
        (root / "gradebook.db", "no marks for hw01"),
    ]:
        with pytest.raises(CourseError, match=cause):
            read_totals(path, "hw01")


@pytest.mark.parametrize("system", SHEETS)
@pytest.mark.parametrize(
    ("encoding", "delimiter", "newline", "above"),
    [
        ("utf-8", ",", "\n", ""),
        ("utf-8-sig", ";", "\r\n", "sep=;\r\n"),
        ("cp1252", ",", "\r\n", "Homework 6\r\n\r\n"),
        ("utf-16", "\t", "\r\n", ""),
        ("mac-roman", ",", "\r", ""),
    ],
)
def test_a_sheet_stays_as_it_was_saved(tmp_path, system, encoding, delimiter, newline, above):
    def saved(rows):
        file = io.StringIO(newline="")
        csv.writer(file, delimiter=delimiter).writerows(rows)
        return (above + file.getvalue().replace("\r\n", newline)).encode(encoding)

    point = "," if delimiter == ";" else "."
    rows = table(text_of(system))
    rows = [[c.replace(".", point) if c[:1].isdigit() else c for c in row] for row in rows]
    content = filled(tmp_path, saved(rows), STUDENTS[system]).content
    rows[-5][COLUMN[system]], rows[-4][COLUMN[system]] = f"8{point}45", "0"
    assert content == saved(rows)


@given(
    rows=st.lists(st.lists(st.text('a1,;"\n é'), min_size=1, max_size=3), min_size=1),
    delimiter=st.sampled_from(",;\t"),
)
def test_filling_changes_one_column_of_any_table(rows, delimiter):
    rows = [["x", *row] for row in rows]
    file = io.StringIO(newline="")
    csv.writer(file, delimiter=delimiter).writerows(rows)
    sheet = Sheet(file.getvalue(), "utf-8", delimiter)
    result = sheet.filled(3, [(row, "7,5") for row in sheet.rows]).decode()
    assert table(result, delimiter) == [[*[*row, ""][:3], "7,5"] for row in rows]


@pytest.mark.parametrize("system", SHEETS)
def test_columns_may_be_in_any_order(tmp_path, system):
    rows = [row[::-1] for row in table(text_of(system).replace("10.00", "1.000E+01"))]
    csv.writer(file := io.StringIO(newline="")).writerows(rows)
    result = table(filled(tmp_path, file.getvalue(), STUDENTS[system]).content.decode())
    assert [row[-1 - COLUMN[system]] for row in result[-5:]] == ["8.45", "0", "", "", ""]


def test_moodle_in_another_language_and_anonymous(tmp_path):
    sheet = (
        'ID,Status,Bewertung,Bestwertung,"Bewertung kann geändert werden",Geändert,Kommentar\n'
        'Teilnehmer/in41,Abgegeben,,"20,00",Ja,-,\nTeilnehmer/in42,Abgegeben,"3,00","20,00",Ja,-,\n'
    )
    result = filled(tmp_path, sheet, ["Teilnehmerin_41", "Teilnehmerin_42"])
    assert [row[2] for row in table(result.content.decode())] == ["Bewertung", "16,9", "0"]
    assert result.remarks == {"An earlier mark was replaced": ["Teilnehmerin_42: 3,00 by 0"]}


@pytest.mark.parametrize(
    ("students", "marks", "remark"),
    [
        (["ALEE", "902"], ["8.45", "0", ""], "no marks"),
        (["41", "Zoe_Mueller"], ["8.45", "", ""], "not in the sheet"),
        (["zoë müller", "Ann Lee"], ["", "", "8.45"], "several rows"),
        (["alee", "leeann_41"], ["", "", ""], "another submission"),
        (["mullerzoe_43", "group_41"], ["", "", "8.45"], "not in the sheet"),
    ],
)
def test_a_student_is_matched_surely_or_not_at_all(tmp_path, students, marks, remark):
    result = filled(tmp_path, text_of("canvas"), students)
    assert [row[6] for row in table(result.content.decode())[3:6]] == marks
    assert remark in " ".join(result.remarks)


def test_an_excused_student_stays_excused(tmp_path):
    sheet = text_of("canvas").replace("9.50,,", "9.50,EX,")
    assert filled(tmp_path, sheet, ["alee"]).content == sheet.encode()


@pytest.mark.parametrize("label", ["Points\xa0Possible", "Mögliche Punkte", ""])
def test_canvas_marks_are_scaled_whatever_the_label_of_the_maxima(tmp_path, label):
    sheet = text_of("canvas").replace("Points Possible", label)
    assert b"9.50,8.45," in filled(tmp_path, sheet, STUDENTS["canvas"]).content


def test_without_a_maximum_it_says_why_marks_are_not_scaled(tmp_path):
    result = filled(tmp_path, text_of("canvas").replace("10.00,(", ",("), ["alee"])
    assert b"9.50,84.5," in result.content and "no maximum" in result.summary


def test_the_column_is_never_a_guess(tmp_path):
    sheet = text_of("blackboard")
    with pytest.raises(CourseError, match=r"--column: 'HW5 .*', 'HW6 "):
        filled(tmp_path, sheet, ["alee"], position=5)  # a homework before it is skipped
    assert b'"9.50","8.45",""' in filled(tmp_path, sheet, ["alee"], "hw5", 5).content


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04", "save the grade sheet as CSV"),
        (b"", "is not a Canvas"),
        ("student,status,score,max_score\nalee,graded,3,100\n", "is not a Canvas"),
        (text_of("moodle").replace("Maximum Grade", "Scale"), "does not take points"),
        (text_of("blackboard").replace("10 Score", "10 Letter"), "does not take points"),
        (text_of("canvas").replace("10.00,(", "1.000,("), "unclear"),
        (text_of("canvas").replace("alee", "other"), "none of the gradebook's students"),
        ("Student,ID,Homework 5 (1)\nLee,41,\n", "which column"),
    ],
    ids=range(8),
)
def test_an_unusable_sheet_is_refused(tmp_path, content, cause):
    with pytest.raises(CourseError, match=cause):
        filled(tmp_path, content, ["alee"])
