import pytest
from lab import CHROMIUM_FLAGS, Notebook, Server, chromium_path
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("lab")).running() as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=CHROMIUM_FLAGS)


@pytest.fixture
def lab(server, browser):
    notebook = Notebook(server, browser)
    yield notebook
    notebook.close()
    assert not notebook.strays, "A request left the machine."
    assert not notebook.errors
