import stat
import unicodedata
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursekit.errors import CourseError
from coursekit.lms.downloads import intake
from coursekit.lms.downloads.entries import Limit
from coursekit.lms.downloads.intake import read_download

FIRST, LAST = "attempt_2025-03-01-09-00-00", "attempt_2025-03-02-08-00-00"
DOWNLOADS = {
    "canvas": {
        "leeann_41_907_hw06_ransac.ipynb": ("leeann_41", "hw06_ransac.ipynb"),
        "leeann_41_908_plot_2_3_final.png": ("leeann_41", "plot_2_3_final.png"),
        "leeann_LATE_42_909_hw06 (1).ipynb": ("leeann_42", "hw06 (1).ipynb"),
        "müllerzoë_43_text.html": ("müllerzoë_43", "text.html"),
        "de_wit_44_910_1_2_a.ipynb": ("de_wit_44", "1_2_a.ipynb"),
    },
    "anonymous canvas": {
        "anon_aB3xZ_907_a.ipynb": ("anon_aB3xZ", "a.ipynb"),
        "LATE_anon_12345_908_a.ipynb": ("anon_12345", "a.ipynb"),
        "41_909_a.ipynb": ("41", "a.ipynb"),
        "LATE_42_910_a.ipynb": ("42", "a.ipynb"),
    },
    "moodle": {
        "Ann Lee_7_assignsubmission_file_/a.ipynb": ("Ann Lee_7", "a.ipynb"),
        "Ann Lee_7_assignsubmission_onlinetext_/onlinetext.html": ("Ann Lee_7", "onlinetext.html"),
        "Ann Lee_8_assignsubmission_file/work/a.ipynb": ("Ann Lee_8", "a.ipynb"),
        "李明_9_assignsubmission_file_a_1_2_b.ipynb": ("李明_9", "a_1_2_b.ipynb"),
    },
    "one in moodle": {"Participant_7_assignsubmission_file/a.ipynb": ("Participant_7", "a.ipynb")},
    "blackboard": {
        f"HW_6_a_lee_{FIRST}_old.ipynb": None,
        f"HW_6_a_lee_{LAST}_new_1_2_.ipynb": ("a_lee", "new_1_2_.ipynb"),
        f"HW_6_a_lee_{LAST}.txt": None,
        f"HW_6_a_li_{FIRST}_notes.txt": ("a_li", "notes.txt"),
    },
    "folders": {
        "Lee [TA]/a.ipynb": ("Lee [TA]", "a.ipynb"),
        "=1+1/hw06_ransac/a.ipynb": ("=1+1", "a.ipynb"),
        "=1+1/.ipynb_checkpoints/a-checkpoint.ipynb": None,
        "pat/a.pdf": ("pat", "a.pdf"),
    },
    "one folder": {"ann/a.ipynb": ("ann", "a.ipynb"), "ann/old/b.ipynb": ("ann", "b.ipynb")},
    "one in nbgrader": {"ann/hw06_ransac/a.ipynb": ("ann", "a.ipynb")},
    "loose notebooks": {f"{name}.ipynb": (name, f"{name}.ipynb") for name in "abcd"},
}


def zipped(path, files):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def read(tmp_path, files):
    hand_ins = read_download(zipped(tmp_path / "download.zip", files), tmp_path / "out")
    return {hand_in.student: hand_in for hand_in in hand_ins}


@pytest.mark.parametrize("unpacked", [False, True])
@pytest.mark.parametrize("wrapper", ["", "submissions/", "Downloads/week 6/"])
@pytest.mark.parametrize("system", DOWNLOADS)
def test_each_file_reaches_its_owner(tmp_path, system, wrapper, unpacked):
    files = {wrapper + name: f"Name: Ann Lee (a_lee)\n{name}" for name in DOWNLOADS[system]}
    download = zipped(tmp_path / "a.zip", files | {"__MACOSX/._a": "", f"{wrapper}.DS_Store": ""})
    if unpacked:
        with ZipFile(download) as archive:
            archive.extractall(download := tmp_path / "a")
    found = {
        file.read_text(encoding="utf-8").split("\n")[1]: (hand_in.student, file.name)
        for hand_in in read_download(download, tmp_path / "out")
        for file in hand_in.files
    }
    assert found == {name: owner for name, owner in DOWNLOADS[system].items() if owner}


def test_lateness_attempts_and_strays_are_noted(tmp_path):
    found = read(tmp_path, dict.fromkeys([*DOWNLOADS["canvas"], "list.txt", "leeann_41.ipynb"], ""))
    assert not found["leeann_41"].notes and "late" in found["leeann_42"].notes[0]
    assert all("whose" in found[stray].notes[0] for stray in ("list.txt", "leeann_41.ipynb"))
    found = read(tmp_path, {f"HW_al_{FIRST}_a.ipynb": "", f"HW_al_{LAST}.txt": ""})
    assert found["al"].files == [] and "last of 2 attempts" in found["al"].notes[0]


def test_a_stray_beside_the_wrapper_does_not_merge_the_class(tmp_path):
    found = read(tmp_path, dict.fromkeys(["all/a/x.ipynb", "all/b/x.ipynb", "all/c/", "x.txt"], ""))
    assert {s: len(h.files) for s, h in found.items()} == {"a": 1, "b": 1, "c": 0, "x.txt": 1}


def test_a_zip_of_the_download_is_the_download(tmp_path):
    inner = zipped(tmp_path / "inner.zip", dict.fromkeys(DOWNLOADS["canvas"], "")).read_bytes()
    assert len(read(tmp_path, {"week 6/submissions.zip": inner})) == 4


def test_names_from_a_mac_are_read(tmp_path):
    name = unicodedata.normalize("NFD", "Zoë").encode()
    download = zipped(tmp_path / "a.zip", {"#" * len(name) + "/a.ipynb": ""})
    download.write_bytes(download.read_bytes().replace(b"#" * len(name), name))
    assert [hand_in.student for hand_in in read_download(download, tmp_path / "out")] == ["Zoë"]


def test_a_students_zip_is_unpacked_and_a_bad_one_harms_nobody(tmp_path, monkeypatch):
    monkeypatch.setattr(intake, "STUDENT_ZIP", Limit(1, 10))
    contents = {"good": {"w/a.ipynb": "mine"}, "up": {"../a": ""}, "big": {"a": "0" * 2 * 10**6}}
    files = {f"{s}/w.zip": zipped(tmp_path / s, c).read_bytes() for s, c in contents.items()}
    found = read(tmp_path, files | {"cut/w.zip": files["good/w.zip"][:30]})
    assert [file.read_text() for file in found.pop("good").files] == ["mine"]
    for hand_in in found.values():
        assert [file.name for file in hand_in.files] == ["w.zip"]
        assert "was not unpacked" in hand_in.notes[0]


def test_a_damaged_file_costs_only_its_owner(tmp_path):
    with ZipFile(download := tmp_path / "a.zip", "w") as archive:
        archive.writestr("ann/a.ipynb", "whole")
        archive.writestr("bo/a.ipynb", "broken")
    download.write_bytes(download.read_bytes().replace(b"broken", b"BROKEN"))
    ann, bo = read_download(download, tmp_path / "out")
    assert len(ann.files) == 1 and not bo.files and "damaged" in bo.notes[0]


@pytest.mark.parametrize("name", ["../a", "ann/../../a", "/a", "C:\\a", "ann\\..\\..\\a"])
def test_an_escaping_path_is_refused_before_anything_is_written(tmp_path, name):
    with pytest.raises(CourseError, match="leads out"):
        read(tmp_path, {"ann/a.ipynb": "", name: ""})
    assert [path.name for path in tmp_path.iterdir()] == ["download.zip"]


def test_links_are_refused(tmp_path):
    link = ZipInfo("ann/a.ipynb")
    link.external_attr = stat.S_IFLNK << 16
    with pytest.raises(CourseError, match="link"):
        read(tmp_path, {link: "b.ipynb"})
    (tmp_path / "class/ann").mkdir(parents=True)
    (tmp_path / "class/ann/a.ipynb").symlink_to(tmp_path / "download.zip")
    with pytest.raises(CourseError, match="link"):
        read_download(tmp_path / "class", tmp_path / "out")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"ann/a": "0" * 2 * 10**6}, "over 1 MB"),
        (dict.fromkeys("abcd", ""), "over 3 files"),
        ({"__MACOSX/a": ""}, "no submissions"),
    ],
)
def test_too_much_or_nothing_is_refused(tmp_path, monkeypatch, files, cause):
    monkeypatch.setattr(intake, "DOWNLOAD", Limit(1, 3))
    with pytest.raises(CourseError, match=cause):
        read(tmp_path, files)
    assert not (tmp_path / "out").exists()


def test_what_is_no_download_is_refused(tmp_path):
    (tmp_path / "a.zip").write_text("<html>Please sign in")
    for name, cause in ("a.zip", "whole zip"), ("b.zip", "no file or folder"):
        with pytest.raises(CourseError, match=cause):
            read_download(tmp_path / name, tmp_path / "out")


parts = st.text("aA1:*é .", min_size=1, max_size=4).filter(lambda part: part.strip("."))


@given(
    st.sets(st.lists(parts | st.just("長" * 300), min_size=1, max_size=4).map("/".join), min_size=1)
)
def test_no_file_is_lost_whatever_its_name(tmp_path_factory, names):
    folder = tmp_path_factory.mktemp("names")
    found = read(folder, {f"ann/{name}": name for name in names} | {"bo/a.ipynb": ""})
    assert sorted(file.read_bytes().decode() for file in found["ann"].files) == sorted(names)
    assert all(file.resolve().is_relative_to(folder / "out") for file in found["ann"].files)
