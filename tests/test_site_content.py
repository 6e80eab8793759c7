"""What can be read from the built pages without a browser."""

import doctest
import inspect
from itertools import chain
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from site_fixtures import CHAPTERS, PAGES, ROOT

import banditlib as bl

pytest_plugins = ["site_fixtures"]


@pytest.fixture(scope="module")
def pages(site):
    names = [*PAGES, "search", "genindex"]
    return {n: BeautifulSoup((site / f"{n}.html").read_text("utf-8"), "html.parser") for n in names}


def test_every_source_page_is_in_the_contents():
    sources = chain(*map(ROOT.glob, ["chapters/[0-9]*.ipynb", "chapters/*.md", "docs/*.md"]))
    assert {f"{path.parent.name}/{path.stem}" for path in sources} == set(PAGES)


def test_chapters_are_numbered_as_their_files(pages):
    for name in CHAPTERS:
        number = int(name.removeprefix("chapters/")[:2])
        assert pages[name].select_one("article h1").text.startswith(f"{number}. ")


def test_internal_links_and_anchors_lead_somewhere(site, pages):
    paths = {name: (site / f"{name}.html").resolve() for name in pages}
    anchors = {paths[name]: {tag["id"] for tag in pages[name].select("[id]")} for name in pages}
    broken = []
    for name, page in pages.items():
        for link in page.select("a[href]"):
            url = urlsplit(link["href"])
            if url.scheme:
                continue
            target = (paths[name].parent / unquote(url.path)).resolve() if url.path else paths[name]
            anchor = unquote(url.fragment)
            if not target.is_file() or (anchor and anchor not in anchors[target]):
                broken.append((name, link["href"]))
    assert broken == []


@pytest.mark.parametrize("name", CHAPTERS)
def test_figures_have_alt_text_of_their_own(pages, name):
    texts = [image.get("alt", "") for image in pages[name].select("article img")]
    assert texts
    assert [text for text in texts if len(text.split()) < 6] == []  # the default is a file name
    assert len(set(texts)) == len(texts)


@pytest.mark.parametrize("name", CHAPTERS)
def test_solutions_begin_folded(pages, name):
    folds = pages[name].select("article details")
    assert any("solution" in fold.summary.text.lower() for fold in folds)
    assert not any(fold.has_attr("open") for fold in folds)


@pytest.mark.parametrize("name", CHAPTERS)
def test_opening_a_solution_shows_its_figures(pages, name):
    for cell in pages[name].select("article .cell.tag_solution"):
        assert cell.find_parent("details").summary.text.startswith("Solution")
        for figure in cell.select("img"):
            assert len(figure.find_parents("details")) == 1


@pytest.mark.parametrize("name", CHAPTERS[:7])
def test_chapter_has_an_explorer(pages, name):
    assert pages[name].select(".bl-explorer")


def test_the_index_links_to_every_exercise(pages):
    sections = [
        f"../{name}.html#{heading.parent['id']}"
        for name in CHAPTERS
        for heading in pages[name].select("article h3")
        if heading.text.startswith("Exercise")
    ]
    assert [a["href"] for a in pages["chapters/exercises"].select("article li a")] == sections


def test_an_exercise_named_in_the_text_is_a_link_to_it(pages):
    links = {a.text: a["href"] for a in pages["chapters/choices"].select("article a")}
    assert links["2.10"].startswith("../chapters/08_associative.html#exercise-2-10-")


def test_api_describes_every_public_name(pages):
    from banditlib import bounds

    functions = inspect.getmembers(bounds, inspect.isfunction)
    names = [f"bounds.{name}" for name, f in functions if f.__module__ == bounds.__name__]
    for name in [*bl.__all__, *(name for name in names if "._" not in name)]:
        signature = pages["docs/api"].find(id=f"banditlib.{name}")
        assert signature, f"{name} is not in docs/api.md"
        assert signature.find_next_sibling("dd").text.strip(), f"{name} has no docstring"


def test_no_buttons_without_a_repository(pages):
    for page in pages.values():
        assert not page.select(".dropdown-launch-buttons, .btn-source-repository-button")


def test_the_example_agent_in_the_authoring_guide_runs():
    failed, attempted = doctest.testfile(str(ROOT / "docs/authoring.md"), False, encoding="utf-8")
    assert attempted
    assert not failed


def test_beside_mathjax_a_chapter_loads_few_scripts(site, pages):
    sources = [urlsplit(script["src"]).path for script in pages[CHAPTERS[0]].select("script[src]")]
    sizes = [(site / "chapters" / path).stat().st_size for path in sources if "mathjax" not in path]
    assert 0 < sum(sizes) < 250_000
