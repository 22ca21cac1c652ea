"""A site replaces an earlier one, and nothing else."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursekit.errors import CourseError
from coursekit.site.publishing import RECORD, publish

SITES = st.dictionaries(
    st.sampled_from(["index.html", "api/a.html", "api/b  c.html", ".nojekyll"]),
    st.sampled_from(["", "old", "new"]),
    min_size=1,
)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def read(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != RECORD)
    return {file.relative_to(folder).as_posix(): file.read_text() for file in files}


@given(st.lists(SITES, min_size=1, max_size=3))
def test_the_folder_holds_the_last_site_and_the_users_files(sites):
    own = {"CNAME": "mine", "api/notes.txt": "mine"}
    with TemporaryDirectory() as scratch:
        out = write(Path(scratch, "out"), own)
        for number, files in enumerate(sites):
            publish(write(Path(scratch, str(number)), files), out)
            assert read(out) == own | files


@pytest.mark.parametrize(
    ("own", "complaint"),
    [
        ({"index.html": "mine"}, "index.html has been edited"),
        ({"new.html": "mine"}, "new.html exists already"),
        ({"api": "mine"}, "api exists already"),
        ({"new.html/inside": "mine"}, "new.html exists already"),
    ],
)
def test_a_users_file_in_the_way_stops_everything(tmp_path, own, complaint):
    out, first = tmp_path / "out", {"index.html": "1", "old.html": "1"}
    publish(write(tmp_path / "first", first), out)
    write(out, own)
    second = write(tmp_path / "second", {"index.html": "2", "new.html": "2", "api/a.html": "2"})
    with pytest.raises(CourseError, match=complaint):
        publish(second, out)
    assert read(out) == first | own


def test_an_edited_page_outlives_its_lecture(tmp_path):
    publish(write(tmp_path / "first", {"old.html": "1"}), out := tmp_path / "out")
    write(out, {"old.html": "mine"})
    publish(write(tmp_path / "second", {"new.html": "2"}), out)
    assert read(out) == {"old.html": "mine", "new.html": "2"}


def test_a_damaged_record_deletes_nothing_outside_the_folder(tmp_path):
    draft, out = write(tmp_path / "draft", {"a.html": "1"}), tmp_path / "out"
    publish(draft, out)
    (out / RECORD).write_text((out / RECORD).read_text().replace("a.html", "../draft/a.html"))
    publish(draft, out)
    assert read(draft) == read(out) == {"a.html": "1"}
