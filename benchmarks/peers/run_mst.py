# /// script
# requires-python = "==3.11.*"
# dependencies = ["smartnoise-synth==1.0.8"]
# ///
"""Usage: TRAIN.csv OUT.csv EPSILON. Every column is already in public bins."""

import json
import sys
import time

import pandas as pd
from snsynth import Synthesizer

table = pd.read_csv(sys.argv[1])
began = time.process_time()
synthesiser = Synthesizer.create("mst", epsilon=float(sys.argv[3]), delta=1e-9)
synthesiser.fit(table, categorical_columns=list(table), preprocessor_eps=0)
synthesiser.sample(len(table)).to_csv(sys.argv[2], index=False)
print(json.dumps(time.process_time() - began))
