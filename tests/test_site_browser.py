"""The site as a reader meets it. The ``reader`` fixture fails a test on any script error,
missing file or outside request."""

import io

import pytest
from PIL import Image, ImageStat
from playwright.sync_api import expect
from site_fixtures import CHAPTERS, PAGES, PHONE, ROOT, Reader

pytest_plugins = ["site_fixtures"]

MATH_FAULTS = r"""() => {
    const article = document.querySelector("article");
    const broken = [...article.querySelectorAll("mjx-merror, mjx-mtext[style*='red']")];
    const raw = [...article.querySelectorAll(".math")].filter(m => !m.querySelector("mjx-math"));
    const prose = article.cloneNode(true);
    prose.querySelectorAll("pre, code, script, style, .math, .cell").forEach(e => e.remove());
    return [
        ...[...broken, ...raw].map(e => e.closest(".math").textContent),
        ...(prose.textContent.match(/\$\$|\$[^\s\d$][^$\n]*\$|\\[a-z]{2,}/g) ?? []),
    ];
}"""

# What a reader cannot see all of: it lies past the page's edge, or in a box that hides or scrolls.
OVERFLOW = """() => {
    const article = document.querySelector("article"), root = document.documentElement;
    const edge = Math.min(article.getBoundingClientRect().right, root.clientWidth) + 1;
    const clips = box => getComputedStyle(box).overflowX !== "visible"
        && box.scrollWidth > box.clientWidth + 1;
    const cut = element => [...element.children].flatMap(child => {
        if (!child.checkVisibility()) return [];
        if (clips(child) || child.getBoundingClientRect().right > edge) {
            return [`${child.tagName}: ${child.textContent.trim().slice(0, 200)}`];
        }
        return child.matches("svg, mjx-container") ? [] : cut(child);
    });
    return [...cut(article), ...(root.scrollWidth > root.clientWidth ? ["the page"] : [])];
}"""

# The longest line of each block of code that had to wrap. Printed sentences may wrap.
WRAPPED_CODE = """() => [...document.querySelectorAll("article pre:has(.book-line)")]
    .filter(pre => !pre.closest(".output.stream, .output.text_plain"))
    .map(pre => pre.textContent.split("\\n").sort((a, b) => b.length - a.length)[0])"""

# Clicks on every fold, outermost first, and returns those that then show no more.
UNFOLD = """() => [...document.querySelectorAll("article details")].filter(fold => {
    const folded = fold.offsetHeight;
    fold.querySelector("summary").click();
    return fold.offsetHeight < folded + 15;
}).map(fold => fold.textContent.slice(0, 200))"""


def move_sliders(page):
    for explorer in page.locator(".bl-explorer").all():
        slider, plot = explorer.locator("input[type=range]"), explorer.locator("svg[role=img]")
        slider.press("Home")
        first = plot.inner_html()
        slider.press("ArrowRight")
        assert plot.inner_html() != first
        slider.press("Home")
        assert plot.inner_html() == first
        box = slider.bounding_box()
        slider.click(position={"x": box["width"] - 3, "y": box["height"] / 2})
        assert plot.inner_html() != first


@pytest.fixture(scope="module")
def tab(chromium, address):
    """One tab goes through the whole book, so that its scripts are read only once."""
    reader = Reader(chromium, address)
    yield reader
    reader.page.close()


@pytest.mark.parametrize("name", PAGES)
def test_page_works_at_both_widths(tab, name):
    tab.faults.clear()
    page = tab.open(name)
    expect(page.locator("article h1")).to_have_count(1)
    assert page.evaluate(UNFOLD) == []
    move_sliders(page)
    assert page.evaluate(MATH_FAULTS) == []
    tab.settle()
    at_a_desk = page.evaluate(OVERFLOW) + page.evaluate(WRAPPED_CODE)
    page.set_viewport_size(PHONE)
    tab.settle()
    assert {"desk": at_a_desk, "phone": page.evaluate(OVERFLOW)} == {"desk": [], "phone": []}
    assert tab.faults == []


def test_the_checks_see_planted_faults(reader):
    page = reader.open(CHAPTERS[0], PHONE)
    page.evaluate(r"""async () => {
        document.querySelector("article section").insertAdjacentHTML("beforeend", String.raw`
            <div class="math">\[ \frac{1} \]</div> <span class="math">\( \nosuchmacro \)</span>
            <p>$x$</p> <p style="width: 500px">wide</p>
            <div style="overflow: auto; white-space: pre">${"scrolls ".repeat(20)}</div>`);
        await MathJax.typesetPromise();
    }""")
    assert len(page.evaluate(MATH_FAULTS)) == 3
    wide, scrolling, *_ = page.evaluate(OVERFLOW)
    assert wide == "P: wide"
    assert scrolling.startswith("DIV: scrolls")
    assert page.evaluate(WRAPPED_CODE)  # as it must on a phone
    with page.expect_console_message():
        page.evaluate("fetch('/beyond-the-site').catch(() => {})")
    assert reader.faults[0].startswith("outside request")
    reader.faults.clear()


def test_phone_menu_opens_and_leads_to_a_chapter(reader):
    page = reader.open("chapters/intro", PHONE)
    link = page.locator("nav.bd-links a[href$='05_ucb.html']")
    expect(link).not_to_be_in_viewport()
    page.locator("button.primary-toggle:visible").click()
    expect(link).to_be_in_viewport()
    link.click()
    expect(page.locator("article h1")).to_contain_text("5.")


def test_on_this_page_closes_and_shows_the_section(reader):
    page = reader.open("chapters/05_ucb", PHONE)
    for name in ("Summary", "Exercises"):  # twice, since it must open again
        page.locator("button.secondary-toggle").click()
        page.locator("dialog[open]").get_by_role("link", name=name, exact=True).click()
        expect(page.locator("dialog[open]")).to_have_count(0)
        expect(page.locator(f"#{name.lower()} > h2")).to_be_in_viewport()


def test_the_index_opens_an_exercise_at_its_heading(reader):
    page = reader.open("chapters/exercises", PHONE)
    page.get_by_role("link", name="2.7", exact=True).click()
    page.wait_for_url("**/04_optimism.html#*")
    reader.settle()
    assert 40 < page.get_by_role("heading", name="Exercise 2.7").bounding_box()["y"] < 120


def test_the_game_can_be_played_to_its_end(reader):
    game = reader.open(CHAPTERS[0], PHONE).locator(".bl-game")
    arms = game.locator(".bl-arm")
    expect(game).not_to_contain_text("greedy", use_inner_text=True)
    for pull in range(200):
        if arms.first.is_disabled():
            break
        arms.nth(pull % arms.count()).click(force=pull > 0)  # only the first waits for scrolling
    expect(arms.first).to_be_disabled()
    expect(game).to_contain_text("greedy", use_inner_text=True)
    assert reader.page.evaluate(OVERFLOW) == []


@pytest.mark.parametrize(("scheme", "low", "high"), [("light", 200, 255), ("dark", 0, 60)])
def test_outputs_follow_the_colour_scheme(reader, scheme, low, high):
    reader.page.emulate_media(color_scheme=scheme)
    page = reader.open(CHAPTERS[0])
    for output in (".cell_output > img", "table.dataframe", ".bl-explorer", ".bl-source"):
        picture = Image.open(io.BytesIO(page.locator(f"{output}:visible").first.screenshot()))
        grey = ImageStat.Stat(picture.convert("L"))
        assert low <= grey.median[0] <= high, output
        assert grey.extrema[0][1] - grey.extrema[0][0] > 120, f"{output} has no contrast"


def test_a_chapter_downloads_as_its_notebook(reader):
    page = reader.open("chapters/05_ucb")
    page.get_by_label("Download this page").click()
    with page.expect_download() as download:
        page.get_by_role("link", name=".ipynb").click()
    assert download.value.suggested_filename == "05_ucb.ipynb"
    assert download.value.path().read_bytes() == (ROOT / "chapters/05_ucb.ipynb").read_bytes()
