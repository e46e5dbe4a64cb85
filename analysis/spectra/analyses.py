"""The registry's declarations of this package's public functions."""

import pandas as pd

from ..declarations import Analysis, Parameter
from . import COUNT, MATRICES, Spectrum, spectrum
from .citations import CHUNG


def _build_table(result: Spectrum, vectors: bool) -> pd.DataFrame:
    ranks = range(1, len(result.values) + 1)
    if vectors:
        return pd.DataFrame(result.vectors, result.graph.nodes, [f"w{rank}" for rank in ranks])
    return pd.DataFrame({"eigenvalue": result.values}, pd.Index(ranks, name="rank"))


ANALYSES = (
    Analysis(
        spectrum,
        MATRICES,
        extra_parameters=(COUNT,),
        citations=(CHUNG,),
        variable="eigen",
        print_template='{0}.values, {0}.vectors, sep="\\n"',
        table=_build_table,
        switches=(Parameter("vectors", "Vectors", "bool", False, "List the eigenvectors, by node."),),
        positional="count",
        examples=("football 16 --matrix normalized", "karate 2 --vectors"),
    ),
)
