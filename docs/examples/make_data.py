"""Writes the made-up data of docs/workflows.md into the working folder. It needs numpy and openpyxl."""

import datetime
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Truth = NDArray[np.int64]

MARKERS = {"CD3": "FITC-A", "CD4": "PE-A", "CD8": "APC-A", "CD19": "PE-Cy7-A", "CD56": "BV421-A"}
# For helper T, cytotoxic T, B and NK cells: which markers they carry.
POPULATIONS = np.array([[1, 1, 0, 0, 0], [1, 0, 1, 0, 0], [0, 0, 0, 1, 0], [0, 0, 0, 0, 1]])


def customers(path: Path, count: int = 600) -> Truth:
    """A workbook with a title above its table, and three kinds of customer. Returns each row's kind."""
    import openpyxl  # type: ignore[import-untyped]

    random = np.random.default_rng(1)
    kinds = random.choice(3, count, p=[0.5, 0.35, 0.15])
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active.append(["Made-up customers, for Texelate's manual"])
    sheet = book.create_sheet("Customers")
    for line in (
        ["Customers in 2024"],
        [],
        ["Customer", "Channel", "Orders", "Spend", "Discount", "Member", "Last order"],
    ):
        sheet.append(line)
    for number, kind in enumerate(kinds):
        orders = round((2, 12, 40)[kind] * random.lognormal(0, 0.25))
        spend = orders * (30, 45, 400)[kind] * random.lognormal(0, 0.25)
        channel = random.choice([("Web", "Shop", "Trade")[kind], "Web"], p=[0.97, 0.03])
        discount = max(random.normal((25, 5, 12)[kind], 3), 0)
        last = datetime.date(2024, 12, 31) - datetime.timedelta(abs(random.normal((220, 25, 12)[kind], 25)))
        sheet.append([f"C{number:04}", str(channel), orders, f"${spend:,.2f}", f"{discount:.0f}%", bool(kind), last])
    book.save(path)
    return kinds


def sensors(path: Path, day: int, faults: bool) -> Truth:
    """A pump's day at three loads, with semicolons and decimal commas. Returns the rows with a fault."""
    random = np.random.default_rng(day)
    load = np.repeat(random.choice([0.3, 0.6, 1.0], 48), 30) + random.uniform(-0.04, 0.04, 1440)
    values = np.column_stack([3000 * load, 40 + 35 * load, 1 + 5 * load**2, 0.5 + 2 * load])
    values += random.normal(0, [15, 0.5, 0.05, 0.04], values.shape)
    # A worn bearing shakes and a leak drops the pressure, each by less than the load moves them.
    worn, leak = (np.arange(400, 405), np.arange(1000, 1005)) if faults else (np.arange(0), np.arange(0))
    values[worn, 3] += 0.7 * np.sign(0.8 - load[worn])
    values[leak, 2] -= np.sign(load[leak] - 0.45)
    values[random.choice(1440, 12), 1] = np.nan
    lines = ["time;speed;temperature;pressure;vibration"]
    for minute, row in enumerate(values):
        cells = ("" if np.isnan(value) else f"{value:.2f}".replace(".", ",") for value in row)
        lines.append(";".join([f"{day:02}.03.2024 {minute // 60:02}:{minute % 60:02}", *cells]))
    path.write_text("\n".join(lines) + "\n")
    return np.concatenate([worn, leak])


def write_fcs(path: Path, events: NDArray[Any], markers: dict[str, str], spillover: NDArray[Any]) -> None:
    """An FCS 3.1 file of floats."""
    keywords: dict[str, object] = {"$BYTEORD": "1,2,3,4", "$DATATYPE": "F", "$MODE": "L", "$NEXTDATA": 0}
    keywords |= {"$PAR": len(markers), "$TOT": len(events)}
    keywords["$SPILLOVER"] = ",".join(map(str, [len(markers), *markers.values(), *spillover.ravel()]))
    for n, (marker, detector) in enumerate(markers.items(), 1):
        keywords |= {f"$P{n}N": detector, f"$P{n}S": marker, f"$P{n}B": 32, f"$P{n}E": "0,0", f"$P{n}R": 262144}
    start = 1 << 15
    keywords |= {"$BEGINDATA": start, "$ENDDATA": start + 4 * events.size - 1}
    text = "|" + "".join(f"{key}|{value}|" for key, value in keywords.items())
    head = f"FCS3.1    {58:8}{57 + len(text):8}" + f"{0:8}" * 4
    path.write_bytes((head + text).ljust(start).encode() + events.astype("<f4").tobytes())


def blood(path: Path, shares: list[float], seed: int, count: int = 5000) -> Truth:
    """Lymphocytes as a cytometer sees them, each dye spilling into the next detector. Returns their populations."""
    random = np.random.default_rng(seed)
    kinds = random.choice(len(shares), count, p=shares)
    shape = count, len(MARKERS)
    light = POPULATIONS[kinds] * random.lognormal(np.log(8000), 0.45, shape) + random.normal(0, 90, shape)
    spillover = np.eye(len(MARKERS)) + 0.2 * np.eye(len(MARKERS), k=1) + 0.03 * np.eye(len(MARKERS), k=-1)
    write_fcs(path, light @ spillover, MARKERS, spillover)
    return kinds


def write_all(folder: Path) -> dict[str, Truth]:
    sensors(folder / "monday.csv", 4, faults=False)
    samples = [
        blood(folder / "healthy.fcs", [0.5, 0.25, 0.15, 0.1], 1),
        blood(folder / "patient.fcs", [0.2, 0.2, 0.55, 0.05], 2),
    ]
    return {
        "customers": customers(folder / "customers.xlsx"),
        "faults": sensors(folder / "tuesday.csv", 5, faults=True),
        "cells": np.concatenate(samples),
    }


if __name__ == "__main__":
    write_all(Path())
