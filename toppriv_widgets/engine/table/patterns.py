"""Regular expressions over many texts. Arrow is called directly: pandas parses the pattern anew each time."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def contain(texts: pd.Index, pattern: str) -> np.ndarray:
    return np.asarray(pc.match_substring_regex(pa.array(texts.array), pattern), dtype=bool)


def match(texts: pd.Index, pattern: str) -> np.ndarray:
    return contain(texts, f"^(?:{pattern})$")


def replaced(texts: pd.Index, pattern: str, replacement: str) -> pd.Index:
    changed = pc.replace_substring_regex(pa.array(texts.array), pattern, replacement)
    return pd.Index(pd.arrays.ArrowStringArray(changed, dtype=texts.dtype))
