"""Make the students' notebooks and the solutions from notebooks/source.

A cell that ends in a check is an exercise. The students' copy keeps only that check.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import jupytext
import nbformat

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def built() -> Iterator[tuple[Path, str]]:
    for source in sorted((NOTEBOOKS / "source").glob("*.md")):
        notebook = jupytext.read(source)
        notebook.metadata = nbformat.from_dict({"kernelspec": KERNEL})
        for number, cell in enumerate(notebook.cells):
            cell.id, cell.metadata = f"cell-{number}", {}
        exercises = [cell for cell in notebook.cells if cell.source.splitlines()[-1].startswith("check(")]
        if exercises:
            yield NOTEBOOKS / "teacher" / f"{source.stem}-solutions.ipynb", nbformat.writes(notebook)
        for cell in exercises:
            cell.source = "answer = ...\n" + cell.source.splitlines()[-1]
        yield (
            NOTEBOOKS / ("course" if source.stem[0].isdigit() else "") / f"{source.stem}.ipynb",
            nbformat.writes(notebook),
        )


if __name__ == "__main__":
    stale = [(path, text) for path, text in built() if not path.exists() or path.read_text(encoding="utf-8") != text]
    for path, text in stale:
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
    sys.exit(f"Rebuilt {len(stale)} notebooks: commit them." if stale else 0)
