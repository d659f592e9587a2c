"""Every page loads and fits, and leads somewhere."""

from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect
from web_support import LESSONS, SITE, verdict

PAGES = sorted(path for path in SITE.rglob("*.html") if not path.is_relative_to(SITE / "engine"))


class Links(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.links, self.ids = [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.links += [value for name, value in attrs if name in ("href", "src")]
        self.ids += [value for name, value in attrs if name == "id"]


def test_the_documents_pictures_are_pictures():
    readme = SITE / "README.html"
    assert "docs/images/som-digits.png" in Links(readme).links
    assert "&lt;img" not in readme.read_text(encoding="utf-8")


def test_no_link_is_dead_and_no_page_is_out_of_reach():
    pages = {path: Links(path) for path in PAGES}
    dead, reached = [], set()
    for path, page in pages.items():
        assert len(set(page.ids)) == len(page.ids), f"{path} repeats an id"
        for parts in (urlsplit(link) for link in page.links if not urlsplit(link).scheme):
            target = (path.parent / unquote(parts.path)).resolve() if parts.path else path
            reached |= {target} - {path}
            there = target.is_relative_to(SITE) and target.is_file()
            if not there or (parts.fragment and unquote(parts.fragment) not in pages[target].ids):
                dead.append(f"{path.relative_to(SITE)}: {parts.geturl()}")
    assert dead == []
    assert reached >= pages.keys() >= {SITE / name for name in ["index.html", *LESSONS.values()]}


@pytest.mark.parametrize("width", [1280, 400])
def test_every_page_loads_and_fits(visitors, width):
    visitor = visitors(width=width)
    # Listings of sources are all alike, so they are loaded only at the harder width.
    for path in (path for path in PAGES if width == 400 or not path.is_relative_to(SITE / "source")):
        page = visitor.open(path.relative_to(SITE).as_posix())
        assert page.locator("h1").count() == 1, path
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)"), path


@pytest.mark.parametrize("width", [1280, 400])
def test_the_demo_is_beside_the_text_or_below_it(visitors, width):
    page = visitors(width=width).open(LESSONS[3])
    text, demo = (page.locator(selector).bounding_box() for selector in ("article", ".screen"))
    start, size = ("x", "width") if width == 1280 else ("y", "height")
    assert demo[start] >= text[start] + text[size]


def test_the_first_lesson_downloads_under_3_mb(visitors, server):
    server.sent.clear()
    page = visitors(motion=True).open(LESSONS[1])
    expect(page.frame_locator("iframe").locator("body[data-frames]")).to_be_attached()
    puzzle = page.locator(".puzzle").first
    puzzle.scroll_into_view_if_needed()
    assert verdict(puzzle)[0] == "wrong"
    assert sum(".wasm" in path for path, _ in server.sent) >= 2
    assert sum(size for _, size in server.sent) < 3_000_000, server.sent
