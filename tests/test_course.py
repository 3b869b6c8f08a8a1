from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from reference import ROOT

import toppriv_widgets as tp

NOTEBOOKS = sorted(path for path in (ROOT / "notebooks").rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_each_notebook_runs(path, tmp_path):
    notebook = nbformat.read(path, 4)
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    checks = [cell.outputs[-1].data["text/plain"] for cell in notebook.cells if "\ncheck(" in cell.source]
    assert len(checks) >= (3 if path.stem[0].isdigit() else 0)
    assert all(text.startswith("✓" if path.parent.name == "teacher" else "✗ Not answered") for text in checks), checks


def test_a_wrong_answer_gets_a_hint_of_its_own():
    voters, patients = tp.course.town()
    assert "several voters" in tp.course.check("1b", len(patients.merge(voters))).text
    assert "as a fraction" in tp.course.check("6b", 25).text
    assert "not a difference" in tp.course.check("4a", 15 / 768).text
    assert not any(tp.course.check("3a", wrong).right for wrong in (None, 3, "plas", []))


def test_installing_spares_a_students_work_and_hides_the_solutions():
    first = tp.course.install().files[0]
    assert len(list(Path("privacy-course").iterdir())) == 8
    first.write_text("mine")
    assert tp.course.install(teacher=True).kept == 8
    assert first.read_text() == "mine" and Path("privacy-course/teacher/guide.md").exists()
