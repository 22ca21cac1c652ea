"""Hatchling's hook: put the course in the sdist and the wheel, for `course init` to lay out."""

from pathlib import Path
from runpy import run_path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CourseHook(BuildHookInterface):  # type: ignore[type-arg]
    """Includes what `coursekit.contents` lists, and nothing else."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Tell the builder where each file goes."""
        if version == "editable":
            return
        root = Path(self.root)
        contents = run_path(str(root / "coursekit" / "contents.py"))
        bundle = f"coursekit/{contents['BUNDLE']}/" if self.target_name == "wheel" else ""
        for entries, prefix in (contents["PACKAGES"], ""), (contents["MATERIAL"], bundle):
            for name, path in contents["course_files"](root, entries).items():
                build_data["force_include"][str(path)] = prefix + name
