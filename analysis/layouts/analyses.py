"""The registry's declarations of this package's public functions."""

from ..declarations import Analysis
from . import LAYOUTS, layout

ANALYSES = (
    Analysis(
        layout,
        LAYOUTS,
        variable="positions",
        print_template="{0}.values",
        table=lambda result: result.values,
        positional="layout",
        examples=("karate spring --seed 1", "dolphins spectral"),
    ),
)
