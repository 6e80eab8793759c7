"""Cuts a page into the passages that a search can find."""

import hashlib
from copy import copy
from typing import TypedDict

from bs4 import Tag

from ..pages import remove

HEADINGS = ("h1", "h2", "h3", "h4")
KINDS = dict.fromkeys(HEADINGS, "heading") | {"p": "text", "pre": "code", "tr": "row", "dt": "name"}
UNSEARCHED = ", ".join(  # what lies within these
    [
        "tr, thead, .output table",  # a row counts as one passage, unless it only holds results
        "summary, .toctree-wrapper, .bl-live",  # controls
        ".tag_claim, .tag_self-check",  # they repeat the text
    ]
)
SOLUTIONS = "details:not(.hide), .tag_solution"


class Passage(TypedDict):
    url: str
    chapter: str
    section: str
    kind: str  # one of the values of KINDS
    solution: bool
    text: str  # with formulas in \( \). For a heading or a name, the paragraph that follows it.


def text_of(block: Tag) -> str:
    if block.find(class_="headerlink"):
        block = copy(block)
        remove(block, ".headerlink")
    cells = [cell.get_text().strip() for cell in block.find_all("td")] or [block.get_text()]
    return " ".join(" · ".join(filter(None, cells)).split())


def place(block: Tag, section: str, text: str) -> Tag:
    """The element that a link to ``block`` leads to. It gets an id if it has none."""
    # A heading's id is its section's, and the copy button replaces the id of a block of code.
    holder = block.parent if block.parent and block.name in (*HEADINGS, "pre") else block
    digest = hashlib.sha256(f"{section} {text}".encode()).hexdigest()[:8]
    holder.attrs.setdefault("id", f"passage-{digest}")  # it outlives edits to other passages
    return holder


def within(body: Tag, selector: str) -> set[int]:
    """The ``id`` of all that lies inside a match. Asking each block for its ancestors is slow."""
    return {id(inner) for match in body.select(selector) for inner in match.descendants}


def mark_passages(body: Tag, url: str) -> list[Passage]:
    """The passages of the page at ``url``. Those that have no id get one in ``body``."""
    passages: list[Passage] = []
    chapter = section = ""
    seen = set()
    unsearched, solutions = within(body, UNSEARCHED), within(body, SOLUTIONS)
    for block in body.find_all(list(KINDS)):
        is_term = block.name == "dt" and not block.css.match(".sig")  # and not a name in the API
        if is_term or id(block) in unsearched:
            continue
        text, kind = text_of(block), KINDS[block.name]
        if not text or (section, text) in seen:
            continue
        seen.add((section, text))
        if kind == "text" and passages and not passages[-1]["text"]:
            passages[-1]["text"] = text
            continue
        anchor = str(place(block, section, text)["id"])
        if kind == "heading":
            section, chapter, text = text, chapter or text, ""
        elif kind == "name":
            section, text = anchor.removeprefix("banditlib."), ""
        passages.append(
            Passage(
                url=f"{url}#{anchor}",
                chapter=chapter,
                section=section,
                kind=kind,
                solution=id(block) in solutions,
                text=text,
            )
        )
    return passages
