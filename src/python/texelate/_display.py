"""What a person sees of a map: a progress bar, pictures and the report."""

import base64
import html
import os
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path


class ProgressBar:
    """One line on standard error, which a terminal or a notebook redraws in place."""

    def __init__(self, delay: float) -> None:
        self._due = time.monotonic() + delay
        self._shown = False

    @staticmethod
    def is_watched() -> bool:
        return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())

    def __call__(self, stage: str, epoch: int, epochs: int, done: float) -> None:
        if time.monotonic() >= self._due:
            self._draw(done, f"epoch {epoch}/{epochs}" if stage == "training" else stage)

    def _draw(self, done: float, doing: str) -> None:
        print(f"\r[{'#' * round(30 * done):<30}] {done:4.0%} {doing:<22}", end="", file=sys.stderr, flush=True)
        self._shown = True
        self._due = time.monotonic() + 0.1

    def close(self, finished: bool) -> None:
        if self._shown:
            if finished:
                self._draw(1, "done")
            print(file=sys.stderr)


@dataclass(frozen=True)
class Picture:
    """A PNG picture, which a notebook shows."""

    name: str
    png: bytes = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(self.png)

    def _repr_png_(self) -> bytes:
        return self.png

    def _tag(self) -> str:
        return f'<img alt="{self.name}" src="data:image/png;base64,{base64.b64encode(self.png).decode()}">'


@dataclass(frozen=True)
class Report:
    """A web page that needs no other file, which a notebook shows in a frame."""

    html: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 720px; border: 0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(self.html)}"></iframe>'
