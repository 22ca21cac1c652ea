import sqlite3
from contextlib import closing

from nbgrader.api import Gradebook

from coursekit.gradebook.writing import open_gradebook
from coursekit.workspace import GRADEBOOK, gradebook_url, lay_out


def tables_and_version(root):
    with closing(sqlite3.connect(root / GRADEBOOK)) as database:
        names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return sorted(names), database.execute("SELECT * FROM alembic_version").fetchall()


def test_a_new_gradebook_is_the_one_that_nbgrader_would_make(tmp_path):
    ours, stock = tmp_path / "ours", tmp_path / "stock"
    ours.mkdir()
    stock.mkdir()
    lay_out(ours)
    for _ in range(2):  # the second time, it is not new
        with open_gradebook(ours, "hw06_ransac"):
            pass
    Gradebook(gradebook_url(stock)).close()
    assert tables_and_version(ours) == tables_and_version(stock)
