from pathlib import Path

import pytest
from driving import click, settled
from reference import shared

import toppriv_widgets as tp


@pytest.mark.parametrize("method", [tp.Mondrian(k=25), tp.TopDown(k=25, suppress=0.02)], ids=repr)
def test_arx_files_give_the_labels_and_round_trip(method):
    files = {path.stem: path for path in shared("data/adult-hierarchies").iterdir()}
    study = tp.demo("adult", sensitive=None, hierarchies=files)
    data = study.release(method, files).data
    for name, path in files.items():
        assert {label.strip("{}") for label in data[name].unique()} <= set(
            path.read_text().replace("\n", ";").split(";")
        )
        study.hierarchies[name].write(path.name)
        assert Path(path.name).read_text() == path.read_text()
    assert data["age"].nunique() > 1


def test_automatic_hierarchies(clinic):
    def line(name, value):
        return next(line for line in clinic.hierarchy(name).lines if line[0] == value)

    assert line("age", "36") == ("36", "[35, 40)", "[30, 40)", "[20, 40)", "< 40", "*")
    assert line("admitted", "2024-08-18")[1:3] == ("[2024-08-01, 2024-09-01)", "[2024-07-01, 2024-10-01)")
    assert line("postcode", "01069") == ("01069", "0106*", "0*", "*")
    assert all(line("city", city)[-2].strip("{}").split(" | ").count(city) for city in set(clinic.table["city"]))


FAULTS = [
    ("female;person;*\n", "misses 1 of its values, first the one in row 1"),
    ("female;person;*\nmale;*\n", "ragged: line 2"),
    ("female;person;a;*\nmale;person;b;*\n", "two parents: the one in place 2 of lines 1 and 2"),
]


@pytest.mark.parametrize(("text", "message"), FAULTS)
def test_a_fault_is_named_and_the_editor_offers_the_fix(clinic, text, message):
    Path("sex.csv").write_text(text)
    with pytest.raises(tp.InputError, match=message):
        clinic.hierarchies = {"sex": "sex.csv"}
    editor = tp.HierarchyEditor(clinic, "sex")
    (fix,) = click(editor, "load", text.encode(), name="sex.csv").answers
    assert click(editor, "answer", answer=fix) is None
    assert {line[0] for line in clinic.hierarchies["sex"].lines} == {"female", "male"}


def test_editing_and_undo(clinic):
    editor = tp.HierarchyEditor(clinic, "city")

    def labels():
        return [node["label"] for node in settled(editor)["nodes"]]

    click(editor, "build", style="flat")
    cities = labels()[1:]
    click(editor, "group", paths=[[0], [1]], label="North")
    grouped = clinic.hierarchies["city"]
    assert labels() == ["*", "North", *cities[2:]]
    click(editor, "undo")
    assert labels() == ["*", *cities]
    click(editor, "group", paths=[[0], [1]], label="North")
    assert clinic.hierarchies["city"] == grouped

    click(editor, "move", paths=[[1]], to=[0])
    click(editor, "rename", path=[0], label="Europe")
    assert [line[1] for line in clinic.hierarchies["city"].lines].count("Europe") == 3
    assert "name that no other" in str(click(editor, "rename", path=[0], label=cities[0]))
    click(editor, "ungroup", path=[0])
    assert labels() == ["*", *cities]
