"""The repository's Markdown, sources and folders as HTML. Whatever one of them links to becomes a page too."""

import html
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import pygments
from markdown_it import MarkdownIt
from markdown_it.token import Token
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

ROOT = Path(__file__).resolve().parents[2]
COURSE = ROOT / "docs/course"


class SiteError(Exception):
    """Something in the sources would make a broken site."""


@dataclass
class Document:
    path: Path
    address: str
    title: str
    body: str


def highlighted(code: str, language: str, _attributes: str = "") -> str:
    try:
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return html.escape(code)
    return pygments.highlight(code, lexer, HtmlFormatter(nowrap=True))


MARKDOWN = MarkdownIt("commonmark", {"html": False, "highlight": highlighted}).enable("table")
# The only HTML in the documents, as Markdown cannot give a picture's width.
SIZED_IMAGE = re.compile(r'<img src="([^"]+)" width="[^"]+" alt="([^"]*)">')


def inline_markdown(text: str) -> str:
    return str(MARKDOWN.renderInline(text))


def is_text(path: Path) -> bool:
    try:
        return path.suffix != ".svg" and "\0" not in path.read_text(encoding="utf-8")
    except UnicodeDecodeError:
        return False


def plain_text(inline: Token) -> str:
    return "".join(child.content for child in inline.children or [])


class Documents:
    """Gives each linked file an address in the site, and then yields its page."""

    def __init__(self, addresses: dict[Path, str]) -> None:
        """`addresses` has the files whose links lead to some other page."""
        self.addresses = dict(addresses)
        self.waiting: list[Path] = []
        self.copies: dict[str, Path] = {}

    def link(self, path: Path, origin: str) -> str:
        """The link to a file or a folder from the page at the address `origin`."""
        if path not in self.addresses:
            self.addresses[path] = self._admit(path)
        return quote(posixpath.relpath(self.addresses[path], posixpath.dirname(origin) or "."), safe="/#")

    def __iter__(self) -> Iterator[Document]:
        while self.waiting:
            path = self.waiting.pop()
            render = self._folder if path.is_dir() else self._markdown if path.suffix == ".md" else self._source
            yield render(path, self.addresses[path])

    def _admit(self, path: Path) -> str:
        name = path.relative_to(ROOT).as_posix()
        if path.is_file() and not is_text(path):
            self.copies[name] = path
            return name
        self.waiting.append(path)
        if path.suffix != ".md":
            return f"source/{name}.html"
        if path.parent == COURSE:
            return "index.html" if path.stem == "README" else f"{path.stem}.html"
        return name.removesuffix(".md") + ".html"

    def _folder(self, path: Path, address: str) -> Document:
        name = path.relative_to(ROOT).as_posix()
        entries = (entry for entry in sorted(path.iterdir()) if not entry.name.startswith((".", "__pycache__")))
        items = "".join(f'<li><a href="{self.link(e, address)}">{html.escape(e.name)}</a></li>' for e in entries)
        return Document(path, address, name, f"<h1>{html.escape(name)}/</h1><ul>{items}</ul>")

    def _source(self, path: Path, address: str) -> Document:
        name = path.relative_to(ROOT).as_posix()
        code = highlighted(path.read_text(encoding="utf-8"), {".hpp": "cpp"}.get(path.suffix, path.suffix[1:]))
        return Document(path, address, name, f"<h1>{html.escape(name)}</h1><pre><code>{code}</code></pre>")

    def _rewritten(self, link: str, path: Path, address: str) -> str:
        parts = urlsplit(link)
        if parts.scheme or not parts.path:
            return link
        target = (path.parent / unquote(parts.path)).resolve()
        if not target.is_relative_to(ROOT) or not target.exists():
            raise SiteError(f"{path.relative_to(ROOT)} links to {link}, which is not in the repository")
        return self.link(target, address) + (f"#{parts.fragment}" if parts.fragment else "")

    def _markdown(self, path: Path, address: str) -> Document:
        tokens = MARKDOWN.parse(SIZED_IMAGE.sub(r"![\2](\1)", path.read_text(encoding="utf-8")))
        headings: list[str] = []
        used: Counter[str] = Counter()
        for place, token in enumerate(tokens):
            if token.type == "heading_open":  # Named as GitHub names them, which is what the links expect.
                headings.append(plain_text(tokens[place + 1]))
                anchor = re.sub(r"[^\w\- ]", "", headings[-1].lower()).replace(" ", "-")
                token.attrs["id"] = f"{anchor}-{used[anchor]}" if used[anchor] else anchor
                used[anchor] += 1
            if style := token.attrs.pop("style", None):  # The pages' policy forbids inline styles.
                token.attrs["class"] = str(style).removeprefix("text-align:")
            for child in token.children or []:
                for key in child.attrs.keys() & {"href", "src"}:
                    child.attrs[key] = self._rewritten(str(child.attrs[key]), path, address)
        body = MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})
        body = body.replace("<table>", '<div class="scroll"><table>').replace("</table>", "</table></div>")
        return Document(path, address, headings[0] if headings else path.name, body)
