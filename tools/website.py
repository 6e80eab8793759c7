"""The book's Sphinx extension. ``_config.yml`` loads it, so one build makes the whole site."""

import gc
import os
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from . import downloads, exercise_links, launch, solutions

# Jupyter Book always loads Thebe, whose scripts throw an error, and a part of Sphinx's search.
UNUSED_SCRIPTS = ("thebe", "sphinx_highlight")


def repository() -> str:
    return os.environ.get("BOOK_REPOSITORY_URL", "").rstrip("/").removesuffix(".git")


def configure_buttons(app: Sphinx, config: Config) -> None:
    if repository():
        config.html_theme_options.update(launch.theme_options(repository()))


def write_files(app: Sphinx) -> None:
    root, site = Path(app.srcdir), Path(app.outdir)
    app.config.myst_substitutions.update(downloads.start_downloads(site))
    if repository():
        branch = app.config.html_theme_options["repository_branch"]
        launch.write_colab_copies(root, site / launch.COLAB_BRANCH, repository(), branch)


def write_archives(app: Sphinx, error: Exception | None) -> None:
    if not error:
        downloads.write_archives(Path(app.outdir), sorted(app.env.found_docs))


def is_used(script: Any) -> bool:
    text = f"{script.filename} {script.attributes.get('body')}".lower()
    return not any(name in text for name in UNUSED_SCRIPTS)


def adjust_page(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    context["script_files"][:] = filter(is_used, context["script_files"])
    for group in context["header_buttons"]:
        for button in group.get("buttons", ()):
            if button["text"] == "Colab":
                button["url"] = launch.colab_url(repository(), f"{Path(page).name}.ipynb")


def keep_colons(app: Sphinx, what: str, name: str, obj: Any, opts: Any, lines: list[str]) -> None:
    """Napoleon reads a colon in a property's first line as "type: text". Put a comment first."""
    if what == "property":
        lines[:0] = [".. no type", ""]


def setup(app: Sphinx) -> dict[str, bool]:
    gc.set_threshold(50_000)  # a build keeps most of what it makes, so look for garbage seldom
    app.setup_extension("tools.search.extension")
    app.add_directive("exercise-index", exercise_links.ExerciseIndex)
    app.connect("doctree-resolved", exercise_links.link_mentions)
    app.connect("config-inited", configure_buttons)
    app.connect("builder-inited", write_files, priority=400)  # before MyST reads its settings
    app.connect("doctree-read", solutions.fold_solutions)
    app.connect("html-page-context", adjust_page, priority=900)  # after the theme adds its buttons
    app.connect("autodoc-process-docstring", keep_colons, priority=400)  # before Napoleon
    app.connect("build-finished", write_archives)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
