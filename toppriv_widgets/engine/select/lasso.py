"""Embedded selection: the columns that a logistic regression keeps under an L1 penalty."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import l1_min_c

from ..learn.distance import cells
from ..learn.problem import Matrix
from ..learn.scikit import encoder
from ..progress import current
from ..table.column import Column

_MOST_ROWS = 20_000


def l1_path(columns: Sequence[Column], target: Column, strengths: Sequence[float] | None = None) -> Iterator[list[str]]:
    """The columns kept at each C. By default C rises from where the first column enters."""
    matrix, rows = Matrix.of(columns), np.flatnonzero(target.codes < target.size)
    rows = np.sort(np.random.default_rng(0).permutation(rows)[:_MOST_ROWS])
    encode, labels = encoder(matrix.numeric, sparse=True), target.codes[rows]
    design = encode.fit_transform(cells(matrix, np.arange(len(columns)), rows).T)
    # The encoder names its outputs "numbers__x3" or "categories__x3_<code>".
    owners = np.array([int(name.split("__x")[1].split("_")[0]) for name in encode.get_feature_names_out()])
    for strength in strengths if strengths else l1_min_c(design, labels, loss="log") * np.geomspace(1.2, 1000, 16):
        current().check()
        model = LogisticRegression(C=strength, l1_ratio=1, solver="liblinear", tol=1e-3, random_state=0)
        fitted = OneVsRestClassifier(model).fit(design, labels).estimators_
        used = np.any([one.coef_[0] != 0 for one in fitted], axis=0)
        yield [columns[at].name for at in np.unique(owners[used])]
