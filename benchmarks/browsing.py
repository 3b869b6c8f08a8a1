"""From a click to its paint, in JupyterLab in Chromium. All are wall times."""

import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from measure import DATA, HERE, SCRATCH, benchmark
from playwright.sync_api import Locator, sync_playwright

sys.path.insert(0, str(HERE.parent / "tests/browser"))
from lab import CHROMIUM_FLAGS, Notebook, Server, chromium_path

_PAINTED = """async (element, text) => {
    const deadline = Date.now() + 120000;
    while (!element.textContent.includes(text)) {
        if (Date.now() > deadline) throw new Error(`Never painted: ${text}`);
        await new Promise(requestAnimationFrame);
    }
}"""


@contextmanager
def notebook(code: str) -> Iterator[Notebook]:
    with Server(SCRATCH / uuid.uuid4().hex).running() as server, sync_playwright() as playwright:
        opened = Notebook(server, playwright.chromium.launch(executable_path=chromium_path(), args=CHROMIUM_FLAGS))
        yield opened.open(code)
        opened.close()


def until(job: str, act: Callable[[], object], place: Locator, text: str) -> None:
    began = time.perf_counter()
    act()
    place.evaluate(_PAINTED, text)
    print(f"  {job}: {time.perf_counter() - began:.2f} s", flush=True)


@benchmark
def adult() -> None:
    with notebook("tp.explore(tp.demo('adult', target=None))") as lab:
        cell = lab.page.locator(".jp-Notebook")
        until("first paint, in a new kernel", lab.run, cell, "fnlwgt")
        lab.page.wait_for_timeout(3000)
        until(
            "target tagged to first result",
            lab.part("ask").get_by_role("button", name="income").click,
            lab.part("strip"),
            "with every column",
        )
        lab.step("Protect")
        lab.part("chart").nth(1).wait_for(timeout=60_000)
        lab.page.wait_for_timeout(5000)
        for k in (15, 20, 30):
            began = time.perf_counter()
            until(
                f"k moved to {k}, to the new guarantee",
                lambda: lab.field("Smallest group, k").press("ArrowRight"),
                cell,
                f"at least {k}",
            )
            lab.page.wait_for_function("() => !document.querySelector('.tp-stale')")
            print(f"    and to the held-out accuracy: {time.perf_counter() - began:.2f} s")
            lab.page.wait_for_timeout(1000)


@benchmark
def diabetes() -> None:
    with notebook(f"tp.explore({str(DATA / 'diabetes130.csv.gz')!r})") as lab:
        cell = lab.page.locator(".jp-Notebook")
        until("file to painted tagger, in a new kernel", lab.run, cell, "payer_code")
        until(
            "target tagged to first result",
            lab.part("ask").get_by_role("button", name="readmitted").click,
            lab.part("strip"),
            "with every column",
        )
        until("and on to all candidates", lambda: lab.step("Choose"), cell, "Protect these")


@benchmark
def wide() -> None:
    table = "pd.DataFrame(np.random.default_rng(0).integers(0, 9, (5000, 500))).add_prefix('c')"
    with notebook(f"import numpy as np, pandas as pd\ntp.explore({table})") as lab:
        until("500 columns: first paint", lab.run, lab.page.locator(".jp-Notebook"), "c499")
        lab.page.wait_for_timeout(3000)
        tag = lab.page.locator('[aria-label="Role of c0"]').select_option
        until("a tag", lambda: tag("identifier"), lab.part("column").first, "suggested: other")
