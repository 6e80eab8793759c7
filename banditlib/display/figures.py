"""The book's figure: one size and style, and a text form that lets nbval verify what is plotted."""

import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import ScaledTranslation, Transform
from numpy.typing import ArrayLike

from .palette import CYCLE, GREY
from .specs import ROUNDING

WIDTH = 4.5  # inches: on a phone's 358 pixels, 10-point text is then 11 pixels high
LEGEND_COLUMNS = 56  # the characters that fit across it
KEY_COLUMNS = 7  # the room that a legend's sample of a line takes, in characters


class CheckedFigure(Figure):
    """A figure whose ``repr`` changes when its data or its words do. nbval compares that text."""

    def __repr__(self) -> str:
        lines = ["Figure"]
        for ax in self.axes:
            legend = ax.get_legend()
            texts = [*ax.texts, *(legend.get_texts() if legend else ())]
            words = [ax.get_title(), ax.get_title("left"), ax.get_xlabel(), ax.get_ylabel()]
            words += [text.get_text() for text in texts]
            lines.append(f"  axes {[word for word in words if word]}")
            lines += [f"    {kind}: {summarize(parts)}" for kind, parts in plotted(ax) if parts]
        return "\n".join(lines)


def plotted(ax: Axes) -> Iterator[tuple[str, Sequence[ArrayLike | None]]]:
    """The numbers behind each kind of mark."""
    for line in ax.lines:
        yield "line", [line.get_xydata()]
    for shapes in ax.collections:
        values = [] if shapes.get_array() is None else [shapes.get_array()]
        outlines = [path.vertices for path in shapes.get_paths()]
        yield "shapes", [shapes.get_offsets(), *values, *outlines]
    yield "patches", [p.get_patch_transform().transform(p.get_path().vertices) for p in ax.patches]
    yield "images", [image.get_array() for image in ax.images]


def summarize(parts: Sequence[ArrayLike | None]) -> str:
    """A count, a range and a checksum, to six decimals so that the last bit does not matter."""
    values = np.concatenate([np.ma.filled(np.ma.array(p, float), np.nan).ravel() for p in parts])
    values = np.floor(values[np.isfinite(values)] * 1e6 + ROUNDING) + 0.0  # never -0.0
    low, high = (values.min() / 1e6, values.max() / 1e6) if len(values) else (0, 0)
    checksum = zlib.crc32(values.tobytes())
    return f"{len(values)} numbers from {low:.4g} to {high:.4g}, crc {checksum:08x}"


def figure(
    rows: int = 1, columns: int = 1, *, height: float | None = None, **options: Any
) -> tuple[Figure, Any]:
    """``plt.subplots`` in the book's size and style. ``height`` is in inches.

    >>> import banditlib as bl
    >>> fig, ax = bl.figure()
    >>> lines = ax.plot([0, 1], [2, 5])
    >>> print(repr(fig))
    Figure
      axes []
        line: 4 numbers from 0 to 5, crc 279324e9
    """
    size = (WIDTH, height or 1.2 + 1.8 * rows)
    fig, axes = plt.subplots(
        rows,
        columns,
        figsize=size,
        dpi=160,
        layout="constrained",
        FigureClass=CheckedFigure,
        **options,
    )
    if plt.get_backend().endswith("inline"):  # a notebook would draw it once more, unseen
        vars(fig.canvas)["draw_idle"] = lambda: None
    for ax in fig.axes:
        ax.set_prop_cycle(color=CYCLE)
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[["left", "bottom"]].set_color(GREY)
        ax.tick_params(color=GREY)
        ax.grid(axis="y", color="#e6e6e6")
        ax.set_axisbelow(True)
    return fig, axes


def legend(
    ax: Axes, handles: Sequence[Artist] | None = None, labels: Sequence[object] = ()
) -> None:
    """Put a legend above the axes, where it hides nothing. Labels are shown just as they are."""
    if handles is None:
        handles, labels = ax.get_legend_handles_labels()
    names = [str(label) for label in labels]
    box = ax.legend(
        handles,
        [" " + name if name.startswith("_") else name for name in names],  # or it is left out
        ncols=legend_columns(names),
        loc="lower left",
        bbox_to_anchor=(0, 1),
        bbox_transform=above_title(ax),
        frameon=False,
        borderaxespad=0.2,
        borderpad=0,
        labelspacing=0.3,
        handlelength=1.6,
        handletextpad=0.5,
        columnspacing=1.0,
    )
    for text in box.get_texts():
        text.set_parse_math(False)
    for line in box.get_lines():
        line.set_linewidth(max(line.get_linewidth(), 1.6))


def legend_columns(names: Sequence[str]) -> int:
    """The columns of the legend with the fewest rows that fits across the figure."""
    lengths = [len(name) + KEY_COLUMNS for name in names]
    for rows in range(1, len(names)):
        columns = -(-len(names) // rows)
        if sum(column.max() for column in np.array_split(lengths, columns)) <= LEGEND_COLUMNS:
            return columns
    return 1


def above_title(ax: Axes) -> Transform:
    """The coordinates of the axes, raised by the height of their title."""
    title = ax.get_title() or ax.get_title("left")
    inches = 0.25 * len(title.splitlines())
    return ax.transAxes + ScaledTranslation(0, inches, ax.figure.dpi_scale_trans)
