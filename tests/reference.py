"""Outside truth: public tables, and what Weka answers on them. They lie beside the repository."""

import functools
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
SMALL = [
    "heart",
    "pima",
    "german",
    "liver",
    "crx",
    "cmc",
    "wisconsin",
    "crx_missing",
    "vote",
    "soybean",
    "labor",
    "glass",
    "iris",
]


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"The reference file {name} is not in ../shared.")
    return SHARED / name


def golden(name, **options):
    return pd.read_csv(shared(f"golden/{name}.csv"), keep_default_na=False, na_values=[""], **options)


@functools.cache
def dataset(name):
    columns = json.loads(shared(f"data/{name}.schema.json").read_text())["columns"]
    types = {c["name"]: pd.CategoricalDtype(c["values"]) if "values" in c else float for c in columns}
    return pd.read_csv(shared(f"data/{name}.csv"), dtype=types, keep_default_na=False, na_values=[""])


def split(name):
    return dataset(name).iloc[:, :-1], dataset(name).iloc[:, -1]


def as_weka(table, **choices):
    """A study of every column, with the last as its target."""
    import toppriv_widgets as tp

    study = tp.Study(table, target=table.columns[-1], metric="accuracy", **choices)
    study.tag(table.columns[:-1], "other")
    return study


def random_table(seed, rows=None, gaps=True):
    """Numbers with ties, dates, skewed categories with rare values, and missing cells. The target is y."""
    random = np.random.default_rng(seed)
    rows = rows or int(random.integers(30, 400))

    def labels(prefix, count):
        shares = random.dirichlet(np.full(count, 0.6))
        return pd.Series(random.choice([f"{prefix}{n}" for n in range(count)], rows, p=shares), dtype="str")

    table = pd.DataFrame(
        {
            "whole": random.integers(-5, random.integers(2, 90), rows).astype(float),
            "real": random.lognormal(0, 2, rows).round(random.integers(0, 5)),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 900, rows), "D"),
            "few": labels("f", int(random.integers(2, 5))),
            "many": labels("m", int(random.integers(6, 40))),
            "secret": pd.Series(random.choice(list("pqrs"), rows, p=[0.4, 0.3, 0.2, 0.1]), dtype="str"),
        }
    )
    signal = table["whole"].rank(pct=True) + (table["few"] == "f0") / 2 + random.normal(0, 0.3, rows)
    for name in table if gaps else ():
        table[name] = table[name].mask(random.random(rows) < random.choice([0, 0.02, 0.3]))
    return table.assign(y=pd.qcut(signal, int(random.integers(2, 5)), labels=False).map("c{}".format))
