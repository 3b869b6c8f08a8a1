import pytest
from hypothesis import settings
from reference import shared

import toppriv_widgets as tp
from toppriv_widgets.study.warm_up import warm_up

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _compiled():
    """Once for all, and for the kernels that the browser tests start."""
    warm_up()


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOPPRIV_HOME", str(tmp_path / ".home"))


@pytest.fixture
def pima():
    return tp.demo("pima")


@pytest.fixture
def clinic():
    return tp.Study(shared("files/clean.csv"), target="readmitted", sensitive="diagnosis")
