"""The columns that an estimator was fitted on, and how those of any table become rows for the engine."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _tables
from ._errors import ArgumentError, ShapeError

Key = str | int
Value = TypeVar("Value")


def plain_rows(values: NDArray[np.float32], names: list[str]) -> _core.Rows:
    return _core.Rows(values, names, True, np.empty(0, np.float32), [], [], [])


@dataclass(frozen=True)
class Columns:
    """Every column's name in order, and the names of those that are not plain numbers."""

    names: list[str]
    named: bool
    categorical: list[str]
    parse: list[str]

    @classmethod
    def of(cls, table: Any, categorical: Sequence[Key] | None, parse: Sequence[Key] | None) -> Columns:
        own = _tables.names_of(table)
        width = _shape_of(table)[1]
        names = own or [str(i + 1) for i in range(width)]

        def resolved(keys: Sequence[Key] | None, what: str) -> list[str]:
            places = []
            for key in [keys] if isinstance(keys, str | int) else () if keys is None else keys:
                place = _find(own, key) if isinstance(key, str) else key if -width <= key < width else None
                if place is None:
                    raise ArgumentError(f"{what} names the column {key!r}, which X lacks")
                places.append(place % width)
            return [names[place] for place in sorted(set(places))]

        parsed = resolved(parse, "parse")
        kinds = [dtype.name for dtype in table.dtypes] if _tables.is_frame(table) else [""] * width
        listed = resolved(categorical, "categorical")
        coded = [
            n for n, kind in zip(names, kinds, strict=True) if n in listed or (kind == "category" and n not in parsed)
        ]
        return cls(names, bool(own), coded, parsed)

    @classmethod
    def of_model(cls, parts: Mapping[str, Any]) -> Columns:
        """Those of a model that was loaded."""
        categories = parts["categories"]
        names = parts["features"][: len(parts["features"]) - sum(map(len, categories.values()))] + list(categories)
        if categories and not parts["named"]:
            names.sort(key=int)
        return cls(names, parts["named"], list(categories), parts["parse"])

    def name_of(self, key: Key) -> str:
        """What the engine calls a column: its name, or in an array its position from 1."""
        if not isinstance(key, str) and not -len(self.names) <= key < len(self.names):
            raise ArgumentError(f"there is no column {key} among {len(self.names)}")
        return key if isinstance(key, str) else self.names[key]

    def keyed(self, by_name: Mapping[str, Value]) -> dict[Key, Value]:
        """The same by the keys that a user gives."""
        return {int(name) - 1 if name.isdigit() and not self.named else name: value for name, value in by_name.items()}

    def rows(
        self, table: Any, weights: ArrayLike | None, more: Mapping[str, _tables.Coded | NDArray[np.float32]]
    ) -> tuple[_core.Rows, list[str]]:
        """A table to train on, with `more` columns; and notes on it."""
        numbers, names, text, dates = self._split(table)
        count = _shape_of(table)[0]
        values = _tables.rows_of(numbers) if names or not text else np.empty((count, 0), np.float32)
        notes = _tables.lost_digits(numbers, names if self.named else []) if names else []
        for name, column in more.items():
            if (length := len(column[0] if isinstance(column, tuple) else column)) != count:
                raise ShapeError(f"y has {length} labels, but X has {count} rows")
            if isinstance(column, tuple):
                text.append((name, *column))
            else:
                values, names = np.column_stack([values, column]), [*names, name]
        own = _tables.weights_of(weights, count)
        return _core.Rows(np.ascontiguousarray(values), names, self.named, own, text, dates, notes), notes

    def places_in(self, table: Any, estimator: str) -> list[int]:
        """Where another table has each column: by name, in any letter case, where both sides have names."""
        if self.named and (own := _tables.names_of(table)):
            exact = {name: place for place, name in enumerate(own)}
            places = [exact[name] if name in exact else _find(own, name) for name in self.names]
            for name, place in zip(self.names, places, strict=True):
                if place is None or (own[place] != name and own[place] in self.names):
                    raise ShapeError(f"the map needs a column {name!r}, which X lacks")
            return [place for place in places if place is not None]
        if (width := _shape_of(table)[1]) != len(self.names):
            raise ShapeError(
                f"X has {width} features, but {estimator} is expecting {len(self.names)} features as input"
            )
        return list(range(width))

    def new_rows(self, table: Any, estimator: str) -> _core.Rows:
        places = self.places_in(table, estimator)
        numbers, names, text, _ = self._split(table.iloc[:, places] if _tables.is_frame(table) else table)
        values = _tables.rows_of(numbers) if names else np.empty((_shape_of(table)[0], 0), np.float32)
        return _core.Rows(values, names, self.named, np.empty(0, np.float32), text, [], [])

    def _split(self, table: Any) -> tuple[Any, list[str], list[tuple[str, NDArray[np.int32], list[str]]], list[str]]:
        """A table with just these columns as its numbers, their names, its categories, and the names of its dates."""
        if not self.categorical and not self.parse:
            return table, self.names, [], []
        numbers, text, dates = {}, [], []
        for place, name in enumerate(self.names):
            column = column_of(table, place)
            if name in self.categorical:
                text.append((name, *_tables.coded(column)))
            elif name in self.parse:
                numbers[name], is_date = parsed_numbers(column, name)
                dates += [name] * is_date
            elif _tables.is_frame(table):
                _tables.rows_of(table.iloc[:1, [place]])  # It names a column that holds no numbers.
                numbers[name] = column.to_numpy(np.float64, na_value=np.nan)
            else:
                numbers[name] = column.astype(np.float64)
        return np.column_stack(list(numbers.values())) if numbers else None, list(numbers), text, dates


def column_of(table: Any, place: int) -> Any:
    return table.iloc[:, place] if _tables.is_frame(table) else np.asarray(table)[:, place]


def parsed_numbers(column: Any, name: str) -> tuple[NDArray[np.float64], bool]:
    """A column's numbers, however it spells them, and whether they are dates."""
    if column.dtype.kind == "M":
        moments = np.asarray(column, "datetime64[us]")
        return (moments - np.datetime64(0, "s")) / np.timedelta64(1, "D"), True
    codes, words = _tables.coded(column)
    try:
        values, dates = _core.parse_cells(words)
    except ArgumentError as error:
        raise ArgumentError(f"column {name!r}: {str(error).partition('; give --')[0]}") from None
    return values[codes], dates


def _find(names: list[str], name: str) -> int | None:
    folded = [known.casefold() for known in names]
    return names.index(name) if name in names else folded.index(name.casefold()) if name.casefold() in folded else None


def _shape_of(table: Any) -> tuple[int, int]:
    shape = table.shape if hasattr(table, "shape") else np.asarray(table).shape
    if len(shape) != 2 or 0 in shape or hasattr(table, "tocsr"):
        _tables.rows_of(table)  # It says what is wrong.
    return shape[0], shape[1]
