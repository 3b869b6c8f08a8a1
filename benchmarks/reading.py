"""Opening files."""

import gzip
import warnings

import pandas as pd
from measure import DATA, SCRATCH, benchmark, fresh_process, timed

import toppriv_widgets as tp

DIABETES = DATA / "diabetes130.csv.gz"


@benchmark
def against_pandas() -> None:
    warnings.simplefilter("ignore", pd.errors.DtypeWarning)
    theirs = timed(lambda _: pd.read_csv(DIABETES), runs=7)
    for name, read in (("read_table", tp.read_table), ("Study", tp.Study)):
        cpu, wall = timed(lambda _, read=read: read(DIABETES), runs=7)
        print(
            f"  {name}: {wall:.3f} s, {wall / theirs[1]:.1f} times pandas.read_csv ({cpu / theirs[0]:.1f} in CPU time)"
        )


@benchmark
def ten_times_the_rows() -> None:
    header, body = gzip.decompress(DIABETES.read_bytes()).split(b"\n", 1)
    path = SCRATCH / "many.csv"
    code = (
        f"import time, toppriv_widgets as tp; tp.Study; t = time.perf_counter(); tp.Study({str(path)!r}); "
        "print(time.perf_counter() - t)"
    )
    for times in (1, 10):
        path.write_bytes(header + b"\n" + body * times)
        seconds, megabytes = fresh_process(code)
        print(f"  diabetes130 × {times}: {float(seconds):.2f} s, {megabytes:.0f} MB")
