"""Public tables that ship with the package. CREDITS.md says where each comes from."""

from pathlib import Path
from typing import NamedTuple


class Dataset(NamedTuple):
    name: str
    about: str
    target: str
    sensitive: str
    quasi_identifiers: tuple[str, ...]

    @property
    def path(self) -> Path:
        return Path(__file__).with_name(f"{self.name}.parquet")


# The quasi-identifiers are those of Jafer's thesis. Adult has two more, which restate others:
# left as they are, education_num and relationship would undo the blurring of education and sex.
DATASETS = {
    dataset.name: dataset
    for dataset in (
        Dataset("pima", "768 women of Akimel O’odham (Pima) heritage, tested for diabetes", "class", "preg", ("preg", "mass", "age")),
        Dataset(
            "german", "1,000 people who applied for credit", "class", "personal_status",
            ("purpose", "credit_amount", "personal_status", "residence_since", "age", "job"),
        ),
        Dataset(
            "adult", "45,222 people in the 1994 US census, with their income", "income", "marital_status",
            (
                "age", "workclass", "education", "education_num", "marital_status", "occupation", "relationship",
                "race", "sex", "native_country",
            ),
        ),
    )
}  # fmt: skip
