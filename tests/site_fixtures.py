"""Builds the site afresh, serves it on loopback, and opens its pages in Chromium.

PYTEST_DONT_REWRITE, since the tests import this module before they load it as a plugin.
"""

import os
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from filelock import FileLock
from playwright.sync_api import sync_playwright

from tools.browser import MISSING, find_chromium, settle
from tools.pages import PAGES, ROOT

CHAPTERS = [page for page in PAGES if (ROOT / f"{page}.ipynb").exists()]
DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 390, "height": 844}
# Routing each request through the test would do too, but it turns the browser's caches off.
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def build(output, *options, repository=""):
    command = "from jupyter_book.cli.main import main; main()"
    return subprocess.run(
        [sys.executable, "-c", command, "build", ".", "-q", "--path-output", output, *options],
        cwd=ROOT,
        env={**os.environ, "BOOK_REPOSITORY_URL": repository},
        capture_output=True,
        text=True,
    )


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The built site. Under pytest-xdist, the first worker to ask builds it for all."""
    folder = tmp_path_factory.getbasetemp()
    output = (folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder) / "site"
    errors = output / "errors.txt"
    with FileLock(output.with_suffix(".lock")):
        if not errors.exists():
            output.mkdir(exist_ok=True)
            result = build(output, "-W", "--keep-going")
            errors.write_text(f"failed: {result.stderr}" if result.returncode else "", "utf-8")
    if message := errors.read_text("utf-8"):
        pytest.fail(message, pytrace=False)
    return output / "_build" / "html"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="session")
def address(site):
    """The site's address. Like a project's on GitHub Pages, it is not the server's root."""
    handler = partial(QuietHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        server.shutdown()


@pytest.fixture(scope="module")  # Playwright's event loop must stop before nbval starts its own
def chromium():
    path = find_chromium()
    if path is None:
        give_up = pytest.fail if os.environ.get("REQUIRE_CHROMIUM") == "1" else pytest.skip
        give_up(f"the site is not tested in a browser, because {MISSING}")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[LOOPBACK_ONLY])


class Reader:
    """A browser tab that notes every fault, and every request that would leave the site."""

    def __init__(self, browser, address):
        self.address, self.faults = address, []
        self.page = browser.new_page(viewport=DESKTOP, reduced_motion="reduce")
        self.page.set_default_timeout(20_000)
        self.page.on("request", self.watch)
        self.page.on("pageerror", lambda error: self.faults.append(f"script error: {error}"))
        self.page.on("console", self.note)

    def watch(self, request):
        if not request.url.startswith((self.address, "blob:", "data:")):
            self.faults.append(f"outside request: {request.url}")

    def note(self, message):
        if message.type == "error":  # a missing file is reported here too
            self.faults.append(f"console: {message.text} {message.location['url']}")

    def open(self, name, viewport=DESKTOP):
        if self.page.viewport_size != viewport:
            self.page.goto("about:blank")  # or the last page would be laid out again
            self.page.set_viewport_size(viewport)
        self.page.goto(f"{self.address}{name}.html")
        self.settle()
        return self.page

    def settle(self):
        settle(self.page)


@pytest.fixture
def reader(chromium, address):
    reader = Reader(chromium, address)
    yield reader
    reader.page.close()
    assert reader.faults == []
