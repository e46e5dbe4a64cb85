"""Colors and font sizes of the figures. Those of the page are in assets/theme.css."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from ..analysis.graph import Ints

FONT = "Inter, system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif"

# Blue and orange first; then Okabe and Ito's and Paul Tol's colors, which color-blind readers can tell apart.
_GROUPS = (
    *("#2b6cb0", "#c9560d", "#009e73", "#cc79a7", "#e6b422", "#56b4e9"),
    *("#882255", "#999933", "#7a5fd0", "#8fd6c0", "#8c564b", "#ffaabb"),
    *("#d1344b", "#12707a", "#a6cf3f", "#c04fd6"),
)
_SHADES = (("#ffffff", 0), ("#ffffff", 0.45), ("#000000", 0.38), ("#ffffff", 0.22), ("#000000", 0.2))


@dataclass(frozen=True)
class Style:
    text: str
    muted: str
    grid: str
    surface: str
    accent: str
    band: str
    edge: str
    absent: str  # nodes without a value
    other: str  # groups beyond the palette, since more colors would be indistinguishable
    negative: str  # edges of negative weight
    groups: tuple[str, ...]
    sequential: tuple[str, ...]
    large_sequential: tuple[str, ...]  # for large graphs: low contrast for the many small values
    diverging: tuple[str, ...]
    scale: float = 1  # of fonts and lines

    @cached_property
    def tints(self) -> tuple[str, ...]:
        """The palette desaturated, for the clusters beyond it to share."""
        grayed = (blend_colors((color, self.other), 0.3) for color in self.groups)
        return tuple(blend_colors((color, self.surface), 0.4) for color in grayed)

    def is_minor(self, color: str) -> bool:
        """Whether `color` is shared by many groups, and so identifies none."""
        return color == self.other or color in self.tints

    def assign_colors(self, sizes: Ints) -> list[str]:
        """Assign the palette in group order or, if it has too few colors, to the largest groups."""
        colors = [self.other] * len(sizes)
        order = np.argsort(-sizes, kind="stable") if len(sizes) > len(self.groups) else np.arange(len(sizes))
        for group, color in zip(order.tolist(), self.groups, strict=False):
            colors[group] = color
        return colors


LIGHT = Style(
    text="#1a2233",
    muted="#566176",
    grid="#e9ecf1",
    surface="#ffffff",
    accent="#2f54d1",
    band="rgba(47,84,209,0.16)",
    edge="#c2c9d6",
    absent="#c3c8d2",
    other="#a9b1c0",
    negative="#d1344b",
    groups=_GROUPS,
    sequential=("#f3d35b", "#7fc47c", "#2a9d9a", "#2f62a3", "#35206e"),
    large_sequential=("#b9c4d6", "#8fb0d8", "#9a7fd0", "#d1438a", "#b3122e", "#4a0a2e"),
    diverging=("#1f5aa0", "#85b2dc", "#dfe1e6", "#f0ab78", "#c2500f"),
)
DARK = Style(
    text="#e8ecf4",
    muted="#a3aec2",
    grid="#2a3242",
    surface="#181d28",
    accent="#8fa8ff",
    band="rgba(143,168,255,0.2)",
    edge="#48536a",
    absent="#566076",
    other="#6a758a",
    negative="#f2677a",
    groups=(
        *("#5b9be0", "#f08a45", *_GROUPS[2:6], "#c2417c", _GROUPS[7], "#947ce6", _GROUPS[9], "#b07a6a"),
        *(_GROUPS[11], "#f2545b", "#2aa3b0", *_GROUPS[14:]),
    ),
    sequential=("#5a4aa3", "#3a78bd", "#2aa9a5", "#86cf7f", "#fbe163"),
    large_sequential=("#434e68", "#4a63a8", "#8f5fc8", "#e0569a", "#fb9b57", "#fff0a0"),
    diverging=("#6db1f5", "#4a7fb8", "#535b70", "#b86c36", "#fb9b57"),
)


def get_style(dark: bool, presenting: bool) -> Style:
    style = DARK if dark else LIGHT
    return replace(style, scale=1.4, edge="#6b7894" if dark else "#98a2b5") if presenting else style


def blend_colors(ramp: tuple[str, ...], fraction: float) -> str:
    """The color at `fraction`, from 0 to 1, of `ramp`."""
    stops = np.array([list(bytes.fromhex(color[1:])) for color in ramp])
    positions = np.linspace(0, 1, len(ramp))
    return "#" + bytes(round(np.interp(fraction, positions, channel)) for channel in stops.T).hex()


def build_nested_colors(style: Style, parents: Ints, sizes: Ints) -> list[str]:
    """A shade of its parent's color for each group. A parent's largest child keeps the color itself."""
    colors, child_counts = [style.other] * len(sizes), Counter[int]()
    for child in np.argsort(-sizes, kind="stable").tolist():
        parent = int(parents[child])
        if 0 <= parent < len(style.groups):
            target, fraction = _SHADES[child_counts[parent] % len(_SHADES)]
            colors[child] = blend_colors((style.groups[parent], target), fraction)
            child_counts[parent] += 1
    return colors


@cache
def build_sqrt_ramp(ramp: tuple[str, ...]) -> list[str]:
    """A diverging ramp on a square-root scale, where even a small entry shows its sign."""
    values = np.linspace(-1, 1, 33)
    return [blend_colors(ramp, fraction) for fraction in (1 + np.sign(values) * np.sqrt(abs(values))) / 2]
