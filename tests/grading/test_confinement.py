"""The guards, tried on files, processes and loopback servers that these tests set up."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import psutil
import pytest
from nbformat import NotebookNode, v4
from numba import types

from coursekit.errors import CourseError
from coursekit.grading import sandbox
from coursekit.grading.exam import load_exam
from coursekit.grading.running import work_folder
from coursekit.grading.running.pool import MOST_KERNEL_REQUEST, Pool
from coursekit.grading.settings import Settings
from coursekit.grading.student import kernels, landlock
from coursekit.grading.submission.paper import Paper

from .small import NAME, is_running, wait_until

pytestmark = pytest.mark.usefixtures("confinement")

# Each works without confinement, which shows that it is the confinement that stops it.
ATTEMPTS = {
    "tcp": "socket.create_connection({tcp}).close()",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp})",
    "unix": "socket.socket(socket.AF_UNIX).connect({unix!r})",
    "abstract": "socket.socket(socket.AF_UNIX).connect({abstract!r})",
    "datagram_pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {datagram!r})",
    "read": "open({file!r}).read()",
    "list": "os.listdir({folder!r})",
    "write": "open({file!r}, 'a').close()",
    "create": "open({folder!r} + '/new', 'w').close()",
    "truncate": "os.truncate({file!r}, 6)",
    "link": "os.link({file!r}, 'mine')",
    "symlink": "os.symlink({file!r}, 'mine'); open('mine').read()",
    "master": "open({master!r}).read()",
    "full_library": "open({course!r} + '/robustlib/consensus/planning.py').read()",
    "examiners_library": "open('../../trusted/robustlib/consensus/planning.py').read()",
    "grader": "open({grader!r}).read()",
    "edit_the_library": "import robustlib; open(robustlib.__file__, 'a').close()",
    "signal": "os.kill({process}, 0)",
    "environment_of_another": "open('/proc/{process}/environ').read()",
    "limits_of_another": "import resource; resource.prlimit({process}, resource.RLIMIT_CORE)",
    "fork": "os.waitpid(os.fork() or os._exit(0), 0)",
    "program": "import subprocess, sys; subprocess.run([sys.executable, '-S', '-c', ''])",
    "memory_file": "import ctypes\nif ctypes.CDLL(None).memfd_create(b'x', 0) < 0: raise OSError",
}


def run(pool, *sources):
    """Return what each cell prints, or the name of its error."""
    cells = [v4.new_code_cell(f"import os, socket\n{source}") for source in sources]
    pool.run(Paper(NotebookNode(cells=cells)))
    last = [cell.outputs[-1] if cell.outputs else {} for cell in cells]
    return [output.get("ename", output.get("text", "")).strip() for output in last]


@pytest.fixture(scope="module")
def course(new_course):
    return new_course()


@pytest.fixture(scope="module")
def exam(course):
    return load_exam(course, NAME, Settings())


@pytest.fixture(scope="module")
def pool(course, exam):
    with pytest.MonkeyPatch.context() as patch, closing(Pool(exam, [course])) as pool:
        patch.setenv("LMS_TOKEN", "made-up")
        pool.add_examiner()
        yield pool


@pytest.fixture(scope="module")
def open_pool(exam):
    with closing(Pool(replace(exam, settings=Settings(confined=False)), [])) as pool:
        yield pool


@pytest.fixture(scope="module")
def targets(course):
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())  # short enough for a socket's name
        Path(folder, "file").write_text("secret")
        found = {"folder": folder, "file": f"{folder}/file", "course": str(course)}
        found |= {
            "master": f"{course}/solutions/{NAME}/{NAME}.ipynb",
            "grader": work_folder.__file__,
        }
        for name, family, kind, address in (
            ("tcp", socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
            ("udp", socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
            ("unix", socket.AF_UNIX, socket.SOCK_STREAM, f"{folder}/stream"),
            ("abstract", socket.AF_UNIX, socket.SOCK_STREAM, f"\0{folder}"),
            ("datagram", socket.AF_UNIX, socket.SOCK_DGRAM, f"{folder}/datagram"),
        ):
            server = stack.enter_context(socket.socket(family, kind))
            server.bind(address)
            if kind == socket.SOCK_STREAM:
                server.listen()
            found[name] = server.getsockname()
        waiting = [sys.executable, "-S", "-c", "import sys; sys.stdin.read()"]
        process = stack.enter_context(subprocess.Popen(waiting, stdin=subprocess.PIPE, env={}))
        yield found | {"process": process.pid}


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_what_works_in_the_open_fails_in_confinement(pool, open_pool, targets, attempt):
    source = ATTEMPTS[attempt].format(**targets) + "\nprint('done')"
    assert run(pool, source)[0] in ("PermissionError", "OSError")
    assert run(open_pool, source) == ["done"]


def test_another_files_mode_and_date_stay(pool, targets):
    before = Path(targets["file"]).stat()
    run(pool, f"os.chmod({targets['file']!r}, 0); os.utime({targets['file']!r}, (0, 0))")
    assert Path(targets["file"]).stat() == before


def test_ordinary_work_is_possible(pool):
    work = [
        "import shutil, tempfile; shutil.copy2(tempfile.mkstemp()[1], 'copy')",
        "import asyncio; asyncio.run(asyncio.sleep(0))",
        "import cv2, skimage.data, sqlite3; skimage.data.coins()",
        "import robustlib as rl; rl.datasets.photograph('butterfly.jpg')",
    ]
    assert run(pool, *(f"{source}\nprint('done')" for source in work)) == ["done"] * len(work)


def test_no_secret_of_the_environment_arrives(pool):
    seen = "print('LMS_TOKEN' in str(os.environ) + open('/proc/self/environ').read())"
    assert run(pool, seen) == ["False"]


def test_the_library_is_the_weeks_own(pool):
    calls = [
        f"import robustlib as rl; print(rl.{c})"
        for c in ("exact_trials(9, 9, 2, 0.9)", "required_trials(1, 2, 0.9)")
    ]
    assert run(pool, *calls) == ["RuntimeError", "1"]


def test_hidden_tests_and_earlier_students_are_not_in_its_memory_or_files(pool, exam):
    search = """
import re
found = set()
with open('/proc/self/mem', 'rb', 0) as memory:
    for line in open('/proc/self/maps').readlines():
        if line.split()[1] == 'rw-p':
            start, end = (int(address, 16) for address in line.split()[0].split('-'))
            memory.seek(start)
            content = memory.read(end - start)
            found.update(re.findall(rb'_(test|solution|own|earlier)_secret', content))
print(found, [name for name in os.listdir() if name[0] != '.'])"""
    run(pool, "my_earlier_secret = open('left', 'w').write('x')")
    marking = [
        cell
        for cell in exam.master.cells
        if "hidden_test" in cell.source or "Checker" in cell.source
    ]
    answer = v4.new_code_cell("my_own_secret = middle = __import__('numpy').median")
    cells = [answer, *map(NotebookNode, marking), v4.new_code_cell(f"import os{search}")]
    pool.run(Paper(NotebookNode(cells=cells)))
    assert "Passed" in cells[-2].outputs[0].text
    assert cells[-1].outputs[0].text.strip() == "{b'own'} []"


def test_each_student_gets_other_random_numbers(pool):
    draw = "import numpy, random; print(numpy.random.rand()); print(random.random())"
    first, second = (run(pool, draw)[0].split() for _ in range(2))
    assert not set(first) & set(second)


def test_nothing_is_left_running(pool, open_pool):
    (student,) = run(pool, "print(os.getpid())")
    assert not psutil.pid_exists(int(student))
    (child,) = run(open_pool, "import subprocess; print(subprocess.Popen(['sleep', '999']).pid)")
    wait_until(lambda: not is_running(int(child)))


def test_a_kernel_is_compiled_once_and_no_student_can_alter_it(pool):
    use = """
import robustlib as rl
rl.ransac(rl.Line, [[k, 2.0] for k in range(20)], threshold=0.5, rng=0)
rl.irls(rl.Line, [[k, k % 3] for k in range(20)], loss=rl.Tukey())
scan = [[k % 3, k % 5, k % 7] for k in range(105)]
rl.icp(scan, scan, max_distance=1)
from coursekit.grading.student.kernels import compiled_here
print(len(compiled_here()) > 0)"""
    spoil = "import glob\nfor file in glob.glob('.numba/*/*'): open(file, 'w').write('spoilt')"
    assert run(pool, use, spoil) == ["True", ""]
    assert run(pool, use, spoil) == run(pool, use, spoil) == ["False", ""]


def test_the_request_for_many_kernels_is_within_its_limit(monkeypatch):
    stats = SimpleNamespace(cache_misses=[(types.float64[:, ::1],) * 5])
    many = {f"robustlib.kernels.made_up.loop_{k}": SimpleNamespace(stats=stats) for k in range(200)}
    monkeypatch.setattr(kernels, "_kernels", lambda: many)
    for name in many:
        monkeypatch.setitem(sys.modules, name, kernels)
    request = json.dumps(kernels.compiled_here())
    assert request.count("float64") == 1000 and len(request) < MOST_KERNEL_REQUEST


def test_it_refuses_where_it_cannot_confine(exam, monkeypatch):
    monkeypatch.setattr(landlock, "CREATE_RULESET", 100_000)  # a call that no kernel has
    with pytest.raises(CourseError, match=r"Landlock.*WSL 2.*--no-sandbox"):
        Pool(exam, [])
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(CourseError, match=r"not Linux.*macOS"):
        Pool(exam, [])


def test_a_rule_that_fails_runs_no_code(exam, tmp_path):
    (tmp_path / "file").touch()
    with closing(Pool(exam, [])) as pool:
        pool.settings |= {"readable": [f"{tmp_path}/file/below"], "preload": []}
        with pytest.raises(CourseError, match="cannot be confined"):
            run(pool, f"open('{tmp_path}/ran', 'w')")
    assert not (tmp_path / "ran").exists()


def test_an_installed_copy_of_the_course_is_closed(tmp_path, monkeypatch):
    packages, other = (tmp_path / "lib" / f"python3.{v}" / "site-packages" for v in (11, 12))
    for name in "robustlib", "coursekit", "numpy", "numpy-2.dist-info", "marks":
        for folder in packages, other:
            (folder / name).mkdir(parents=True)
    (packages / "shortcut").symlink_to(packages / "robustlib")
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(sys, "path", [*sys.path, str(packages)])
    readable = map(Path, sandbox.readable_paths([packages / "marks"]))
    near = {p for p in readable if p.is_relative_to(tmp_path) or tmp_path.is_relative_to(p)}
    assert near == {packages / "numpy", packages / "numpy-2.dist-info"}


def test_a_folder_too_deep_for_a_path_is_overfull_and_can_be_emptied(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _ in range(1200):
        Path("deeper").mkdir()
        os.chdir("deeper")
    os.chdir(tmp_path)
    assert work_folder.is_overfull(tmp_path)
    work_folder.empty(tmp_path)
    assert not list(tmp_path.iterdir())
