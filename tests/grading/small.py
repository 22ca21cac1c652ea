"""A small homework, and ways to hand it in."""

import csv
import json
import subprocess
import sys
import time
from pathlib import Path

import psutil

NAME = "hw90_small"
RIGHT = {
    "required_trials": """def required_trials(ratio, size, p):
    return math.ceil(math.log(1 - p) / math.log(1 - ratio**size))""",
    "exact_trials": """def exact_trials(good, count, size, p):
    clean = math.comb(good, size) / math.comb(count, size)
    return math.ceil(math.log(1 - p) / math.log(1 - clean))""",
    "middle": "def middle(values):\n    return np.median(values)",
    "why": "Because the median ignores outliers.",
    "best_draw": "def best_draw(score, count, rng):\n    return max(rng.random(count), key=score)",
}
FULL = {"required_trials": "10", "exact_trials": "15", "middle": "20", "best_draw": "30"}


def name_of(cell):
    return cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", "")


def solved(course, **answers):
    """Return the students' notebook with the right answers, but for those given."""
    notebook = json.loads((course / "assignments" / NAME / f"{NAME}.ipynb").read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = (RIGHT | answers).get(name_of(cell)) or "".join(cell["source"])
    return notebook


def blank(course):
    return solved(course, **dict.fromkeys(RIGHT))


def place(notebook, name):
    return [name_of(cell) for cell in notebook["cells"]].index(name)


def code(source):
    return dict(cell_type="code", source=source, metadata={}, outputs=[], execution_count=None)


def prose(source):
    return dict(cell_type="markdown", source=source, metadata={})


def hand_in(download, student, content, file=f"{NAME}.ipynb"):
    path = download / student / file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())


def command(*options):
    return [
        sys.executable,
        "-m",
        "coursekit",
        "grade",
        "hw90",
        "download",
        "--out",
        "out",
        *options,
    ]


def grade(course, *options, status=0, env=None):
    done = subprocess.run(command(*options), cwd=course, env=env, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def sheet(course):
    with Path(course, "out", "grades.csv").open(encoding="utf-8", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def autograded(course, student):
    return json.loads((course / "autograded" / student / NAME / f"{NAME}.ipynb").read_bytes())


def wait_until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    raise AssertionError("it never happened")


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
