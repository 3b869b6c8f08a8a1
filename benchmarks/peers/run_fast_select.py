# /// script
# requires-python = "==3.11.*"
# dependencies = ["fast-select==0.3.0", "pandas"]
# ///
"""Usage: TABLE.csv, all numbers, with the class last"""

import json
import sys
import time

import pandas as pd
from fast_select import ReliefF

table, times = pd.read_csv(sys.argv[1]).to_numpy(float), []
for _ in range(6):
    began = time.process_time()
    ReliefF(n_neighbors=10, discrete_limit=11, backend="cpu").fit(table[:, :-1], table[:, -1].astype(int))
    times.append(time.process_time() - began)
print(json.dumps(min(times)))
