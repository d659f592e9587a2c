"""What a person sees of a map: a progress bar, pictures and the report."""

import base64
import html
import os
import shutil
import sys
import time
import uuid
from dataclasses import dataclass, field
from pathlib import Path

# A name that ends in one of these promises that format. Any other, such as "map" or "map.tmp", promises none.
_FORMATS = frozenset(
    ".avif .bmp .docx .emf .eps .gif .gz .heic .htm .html .ico .jp2 .jpeg .jpg .jxl .md .pbm .pdf .pgf .pgm .png .pnm"
    " .ppm .pptx .ps .raw .rgba .svg .svgz .tga .tif .tiff .webp .wmf .xlsx .zip".split()
)


def _save(path: str | os.PathLike[str], data: bytes, what: str, endings: tuple[str, ...]) -> None:
    """Writes a draft and renames it, so that a failure leaves an earlier file whole."""
    target = Path(path)
    if target.suffix.lower() in _FORMATS.difference(endings):
        raise ValueError(f"{target}: {what} cannot be saved as {target.suffix}; end the name in {endings[0]}")
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        target.write_bytes(data)  # A pipe or a device takes it directly, and anything else raises the right error.
        return
    target = target.resolve()
    draft = target.with_name(f".draft-{uuid.uuid4().hex}")
    try:
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)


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
    """A picture as PNG, which a notebook shows, and as SVG."""

    name: str
    png: bytes = field(repr=False)
    svg: str = field(default="", repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes SVG if the name ends in .svg, and else PNG. One that promises another format is a ValueError."""
        vector = bool(self.svg) and Path(path).suffix.lower() == ".svg"
        _save(path, self.svg.encode() if vector else self.png, "a picture", (".svg",) if vector else (".png",))

    def _repr_png_(self) -> bytes:
        return self.png

    def _tag(self) -> str:
        return f'<img alt="{self.name}" src="data:image/png;base64,{base64.b64encode(self.png).decode()}">'


@dataclass(frozen=True)
class Report:
    """A web page that needs no other file, which a notebook shows in a frame."""

    html: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the page. A name that promises another format, such as "report.pdf", is a ValueError."""
        _save(path, self.html.encode(), "a report", (".html", ".htm"))

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 720px; border: 0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(self.html)}"></iframe>'
