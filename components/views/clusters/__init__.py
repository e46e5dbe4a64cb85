"""The Clusters view: a clustering, its significance, its description and its agreement with a reference."""

from ..screen import View
from .controls import build_controls
from .screen import build_figure_arguments, build_screen, resolve_calls

VIEW = View("clusters", "Clusters", resolve_calls, build_screen, build_controls, build_figure_arguments)
