"""Finds Chromium, and tells when a page in it is ready. For the PDF and for the tests."""

import os
import shutil

from playwright.sync_api import Page

# The first has no window, and takes a third less time.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
MISSING = "there is no Chromium on the PATH: install it, or set CHROMIUM to its path"


def find_chromium() -> str | None:
    names = [os.environ["CHROMIUM"]] if os.environ.get("CHROMIUM") else NAMES
    return next(filter(None, map(shutil.which, names)), None)


def settle(page: Page) -> None:
    """Wait until formulas are typeset and blocks are fitted, which takes up to three frames."""
    page.evaluate("""async () => {
        await window.MathJax?.startup?.promise;
        await document.fonts.ready;
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    }""")
