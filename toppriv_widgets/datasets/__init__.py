"""Public tables that ship with the package. CREDITS.md says where each comes from."""

from pathlib import Path
from typing import Any, NamedTuple


class Dataset(NamedTuple):
    name: str
    about: str
    target: str
    sensitive: str
    quasi_identifiers: list[str]
    bounds: dict[str, Any]  # public domains of the numeric columns

    @property
    def path(self) -> Path:
        return Path(__file__).with_name(f"{self.name}.parquet")


_PIMA = Dataset(
    "pima",
    "768 women of Akimel O’odham (Pima) heritage, tested for diabetes",
    target="class",
    sensitive="preg",
    quasi_identifiers="preg mass age".split(),
    bounds={
        "preg": (0, 20), "plas": (0, 200), "pres": (0, 130), "skin": (0, 100),
        "insu": (0, 900), "mass": (0, 70), "pedi": (0, 2.5), "age": (21, 90),
    },
)  # fmt: skip
_GERMAN = Dataset(
    "german",
    "1,000 people who applied for credit",
    target="class",
    sensitive="personal_status",
    quasi_identifiers="purpose credit_amount personal_status residence_since age job".split(),
    bounds={
        "duration": (0, 72), "credit_amount": (0, 20_000), "age": (18, 80), "num_dependents": [1, 2],
        **{name: [1, 2, 3, 4] for name in ("installment_commitment", "residence_since", "existing_credits")},
    },
)  # fmt: skip
_ADULT = Dataset(
    "adult",
    "45,222 people in the 1994 US census, with their income",
    target="income",
    sensitive="marital_status",
    # Jafer's eight, and two that would otherwise undo the blurring of education and sex.
    quasi_identifiers="age workclass education marital_status occupation race sex native_country".split()
    + ["education_num", "relationship"],
    bounds={
        "age": (17, 90), "fnlwgt": (0, 1_500_000), "education_num": (1, 16),
        "capital_gain": (0, 100_000), "capital_loss": (0, 5000), "hours_per_week": (1, 99),
    },
)  # fmt: skip
DATASETS = {dataset.name: dataset for dataset in (_PIMA, _GERMAN, _ADULT)}
