# /// script
# requires-python = "==3.11.*"
# dependencies = ["anjana==1.2.3"]
# ///
"""Usage: TABLE.csv HIERARCHY_FOLDER K"""

import json
import sys
import time
from pathlib import Path

import pandas as pd
from anjana.anonymity import k_anonymity

table = pd.read_csv(sys.argv[1])
hierarchies = {path.stem: dict(pd.read_csv(path, sep=";", header=None)) for path in Path(sys.argv[2]).iterdir()}
began = time.process_time()
k_anonymity(table, [], sorted(hierarchies), int(sys.argv[3]), 5, hierarchies)
print(json.dumps(time.process_time() - began))
