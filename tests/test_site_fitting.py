"""Blocks that are too wide for a phone are rearranged, and lose nothing on the way."""

import pandas as pd
from site_fixtures import DESKTOP, PHONE

pytest_plugins = ["site_fixtures"]

METRICS = ["reward", "optimal", "regret"]
WIDE = pd.DataFrame(
    [[1000 * row + column + 0.125 for column in range(6)] for row in range(1, 4)],
    index=pd.MultiIndex.from_tuples([("UCB", 1), ("UCB", 2), ("softmax", 1)], names=["agent", "c"]),
    columns=pd.MultiIndex.from_product([METRICS, ["mean", "error"]]),
)

# Each number that is in sight, with the headings that lie beside it and above it on the screen.
READ_TABLES = """() => [...document.querySelectorAll("article td")]
    .filter(cell => cell.checkVisibility()).map(cell => {
        const { x, y, width, height } = cell.getBoundingClientRect();
        const [across, down] = [x + width / 2, y + height / 2];
        const headings = [...cell.closest("table").querySelectorAll("th")].filter(heading => {
            const { left, right, top, bottom } = heading.getBoundingClientRect();
            return (left < across && across < right) || (top < down && down < bottom);
        });
        return [cell.textContent, ...headings.map(heading => heading.textContent).filter(Boolean)];
    })"""


def on_a_phone(reader, html):
    page = reader.open("chapters/downloads")
    page.locator("article").evaluate("(article, html) => { article.innerHTML = html; }", html)
    page.set_viewport_size(PHONE)
    reader.settle()
    return page


def test_a_wide_table_keeps_each_number_under_its_headings(reader):
    page = on_a_phone(reader, f'<div class="output text_html">{WIDE.to_html()}</div>')
    assert page.locator("table:visible").count() > 1
    assert sorted(page.evaluate(READ_TABLES)) == sorted(
        [str(value), *column, *map(str, row)]
        for column in WIDE
        for row, value in WIDE[column].items()
    )
    page.set_viewport_size(DESKTOP)
    reader.settle()
    assert page.locator("table:visible").count() == 1


def test_a_narrow_table_stays_whole_beside_a_wide_one(reader):
    tables = WIDE.iloc[:, :2].to_html(classes="narrow") + WIDE.to_html(classes="wide")
    page = on_a_phone(reader, f'<div class="output text_html">{tables}</div>')
    assert page.locator(".wide.book-part").count() > 1
    assert page.locator(".narrow.book-part").count() == 0


def test_a_printed_table_continues_below_itself(reader):
    printed = (
        "A <b>sentence</b> that is longer than the screen is wide stays whole.\n"
        "                reward  reward_se  optimal  optimal_se     verdict\n"
        "sample average   1.036      0.014    0.459       0.009  can't tell\n"
    )
    escaped = printed.replace("<", "&lt;")
    page = on_a_phone(reader, f'<div class="output stream"><pre>{escaped}</pre></div>')
    assert page.locator("article pre").text_content().splitlines() == [
        "A <b>sentence</b> that is longer than the screen is wide stays whole.",
        "                reward  reward_se  optimal",
        "sample average   1.036      0.014    0.459",
        "",
        "                optimal_se     verdict",
        "sample average       0.009  can't tell",
    ]
    page.set_viewport_size(DESKTOP)
    reader.settle()
    assert page.locator("article pre").text_content() == printed


def test_a_printed_sentence_is_filled_again_and_a_list_is_not(reader):
    sentence = ["  It divides by the number of all steps, and not by the pulls", "  of this arm."]
    items = [f"UCB minus agent {number}: from 0.017 to 0.029, which is better" for number in (1, 2)]
    printed = "\n".join(sentence + items)
    page = on_a_phone(reader, f'<div class="output stream"><pre>{printed}</pre></div>')
    assert page.locator("article pre").text_content().splitlines() == [
        "  It divides by the number of all steps, and not by the pulls of this arm.",
        *items,
    ]


def test_wrapped_code_is_copied_as_it_was_written(reader):
    reader.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page = reader.open("chapters/intro")
    block = page.locator(".highlight-python").last
    code = block.locator("pre").text_content()
    page.set_viewport_size(PHONE)
    reader.settle()
    assert block.locator(".book-line").count() > 1
    block.locator("button.copybtn").click()
    assert page.evaluate("navigator.clipboard.readText()") == code.rstrip("\n")
