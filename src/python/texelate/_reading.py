"""Reading the files that the command reads."""

import os
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from . import _core

__all__ = ["read_table"]

Path = str | os.PathLike[str]


def read_table(
    paths: Path | Sequence[Path],
    *,
    columns: Sequence[str] = (),
    text: Sequence[str] = (),
    parse: Sequence[str] = (),
    missing: Sequence[str] = (),
    sheet: str = "",
    compensate: bool = False,
    decimal: Literal["", ".", ","] = "",
    date_order: Literal["auto", "dmy", "mdy", "ymd"] = "auto",
) -> Any:
    """One file or several as a pandas data frame: the numbers in float64, then the text, then each row's `file`.

    It reads FCS files, workbooks and CSV as the command does, whose flags the arguments are named after. What the
    reader decided is in the frame's `attrs["notes"]`. For Parquet, use `pandas.read_parquet`.
    """
    import pandas as pd

    names = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    lists = [[words] if isinstance(words, str) else list(words) for words in (columns, text, parse, missing)]
    values, numbers, cells, files, notes = _core.read_table(
        names, lists[0], lists[1], lists[2], lists[3], str(sheet), compensate, decimal, date_order
    )
    frame = pd.DataFrame(values.reshape(-1, len(numbers)), columns=numbers)
    for name, words in cells:
        frame[name] = [word or None for word in words]
    if files:
        parts, rows = zip(*files, strict=True)
        frame["som_file" if "file" in frame else "file"] = np.repeat(parts, rows)
    frame.attrs["notes"] = notes
    return frame
