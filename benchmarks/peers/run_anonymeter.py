# /// script
# requires-python = "==3.11.*"
# dependencies = ["anonymeter==1.1.0"]
# ///
"""Usage: FOLDER SECRET ATTACKS. The folder has members.csv, outsiders.csv and release-N.csv."""

import json
import sys
import time
from pathlib import Path

import pandas as pd
from anonymeter.evaluators import InferenceEvaluator, LinkabilityEvaluator

folder, secret, found = Path(sys.argv[1]), sys.argv[2], {}
tables = {"ori": pd.read_csv(folder / "members.csv"), "control": pd.read_csv(folder / "outsiders.csv")}
known = [name for name in tables["ori"] if name != secret]
for path in sorted(folder.glob("release-*.csv")):
    given = {**tables, "syn": pd.read_csv(path), "n_attacks": int(sys.argv[3])}
    found[path.stem] = {}
    for name, evaluator in (
        ("inference", InferenceEvaluator(**given, aux_cols=known, secret=secret)),
        ("linkage", LinkabilityEvaluator(**given, aux_cols=(known[::2], known[1::2]), n_neighbors=1)),
    ):
        began = time.process_time()
        found[path.stem][name] = evaluator.evaluate(n_jobs=1).risk().value, time.process_time() - began
print(json.dumps(found))
