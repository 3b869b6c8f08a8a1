"""Copying the course to where a student can work on it."""

import os
from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import quote

from ..engine.files import write_file

# A wheel carries the notebooks beside this file. A checkout has them at its top.
_PACKED = Path(__file__).with_name("notebooks")
NOTEBOOKS = _PACKED if _PACKED.is_dir() else Path(__file__).parents[2] / "notebooks"


@dataclass(frozen=True)
class Installed:
    files: list[Path]
    kept: int

    def __repr__(self) -> str:
        kept = f" {self.kept} files were already there, and are as you left them." if self.kept else ""
        return f"The course is in {self.files[0].parent}. Start with the first lesson.{kept}"

    def _repr_html_(self) -> str:
        links = "".join(f'<li><a href="{quote(path.as_posix())}">{escape(path.name)}</a></li>' for path in self.files)
        return f"<p>{escape(repr(self))}</p><ul>{links}</ul>"


def install(folder: str | os.PathLike[str] = "privacy-course", teacher: bool = False) -> Installed:
    """Copy the lessons to ``folder``. A file that is already there is never replaced.

    With ``teacher``, the guide and the solutions go in a folder of their own inside it.
    """
    copies = {path: Path(folder, path.name) for path in sorted((NOTEBOOKS / "course").glob("*.ipynb"))}
    for path in sorted((NOTEBOOKS / "teacher").glob("*.*")) if teacher else ():
        copies[path] = Path(folder, "teacher", path.name)
    new = {original: copy for original, copy in copies.items() if not copy.exists()}
    for original, copy in new.items():
        write_file(copy, original.read_bytes(), overwrite=False)
    return Installed(list(copies.values()), len(copies) - len(new))
