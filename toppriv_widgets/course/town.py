"""Alderwick, a made-up town. Any likeness to a real person is chance."""

import itertools
from pathlib import Path

import numpy as np
import pandas as pd

_FIRST = (
    "Ada Ben Chen Dara Eli Farah Gus Hana Ivo Jun Kemi Lars Mina Noor Omar "
    "Pia Quinn Rosa Sami Tess Uma Vik Wen Yara Zeno"
)
_LAST = (
    "Abbot Baptiste Castillo Dietz Eze Fontaine Grewal Horvat Ito Jansen Kowal Lund Mensah Novak Okoro Park "
    "Quist Rahimi Silva Tanaka Ueda Varga Walsh Xu Yilmaz Zhou Amari Brandt Costa Dunn Engel Faber"
)


def town() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The public list of 800 voters, and the hospital's 600 patients with their names removed."""
    random = np.random.default_rng(7)
    names = [" ".join(pair) for pair in itertools.product(_FIRST.split(), _LAST.split())]
    voters = pd.DataFrame(
        {
            "name": random.permutation(names),
            "postcode": random.choice([f"AL{number}" for number in range(1, 9)], 800, p=np.arange(8, 0, -1) / 36),
            "birth_year": random.integers(1935, 2005, 800),
            "sex": random.choice(["female", "male"], 800),
        }
    )
    patients = voters.sample(600, random_state=7).drop(columns="name").reset_index(drop=True)
    age = 2025 - patients["birth_year"]
    other = random.choice(["asthma", "diabetes", "migraine", "fracture"], 600)
    patients["diagnosis"] = np.where(random.random(600) < (age - 45) / 38, "heart disease", other)
    patients["glucose"] = (random.normal(105, 18, 600) + 55 * (patients["diagnosis"] == "diabetes")).round().astype(int)
    risk = (age - 55) / 14 + (patients["glucose"] - 115) / 25 + random.normal(0, 1, 600)
    return voters, patients.assign(readmitted=np.where(risk > 0.5, "yes", "no"))


def messy_table() -> pd.DataFrame:
    _, patients = town()
    table = patients.astype(object)
    table.insert(0, "ref", [f"{4000 + 7 * row:07}" for row in range(600)])
    table.insert(1, "contact", [f"patient{row}@example.org" for row in range(600)])
    table.loc[::17, "glucose"] = "n/a"
    table.loc[::11, "sex"] = table.loc[::11, "sex"].str.capitalize() + " "
    return table


def messy_spreadsheet(path: str = "alderwick.xlsx") -> str:
    """Write the hospital's extract as a clerk might have, unless the file is there already."""
    if not Path(path).exists():
        with pd.ExcelWriter(path, engine="xlsxwriter") as book:
            messy_table().to_excel(book, sheet_name="Extract", index=False, startrow=2)
            book.sheets["Extract"].write(0, 0, "Alderwick General: readmissions")
    return path
