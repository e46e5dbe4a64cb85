"""The node attributes that distinguish each cluster, and the cluster names derived from them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from ..graph import Graph, Ints
from ..text.wording import format_number
from .scores import Agreement

_MAX_COLUMN_COUNT = 40
_MIN_LIFT = 1.25  # a value's frequency inside a cluster over its frequency outside
_MIN_EFFECT_SIZE = 0.5  # the shift of a cluster's mean, in standard deviations
_ALPHA = 0.05  # the family-wise error rate over all clusters and values of a column
_MAX_TRAIT_COUNT = 3


def find_traits(graph: Graph, labels: Ints) -> pd.DataFrame:
    """A row per over-represented value, by descending evidence: cluster, text, evidence and name.

    `name` is empty unless over half of the cluster has the value. `evidence` is the Chernoff exponent: a
    random cluster is at least this enriched with probability at most e^(−evidence).
    """
    rows: list[tuple[int, str, float, str]] = []
    numeric = graph.attributes.select_dtypes("number").columns.drop(["x", "y"], errors="ignore")
    for column in [*graph.categories, *map(str, numeric)][:_MAX_COLUMN_COUNT]:
        iter_traits = _iter_value_traits if column in graph.categories else _iter_mean_traits
        rows += iter_traits(graph.attributes[column], labels)
    traits = pd.DataFrame(rows, columns=["cluster", "text", "evidence", "name"])
    return traits.sort_values("evidence", ascending=False, kind="stable")


def _iter_value_traits(column: pd.Series, labels: Ints) -> Iterator[tuple[int, str, float, str]]:
    cells = Agreement(column.cat.codes.to_numpy(), labels).counts.tocoo()
    sizes, totals = cells.sum(axis=0)[cells.col], cells.sum(axis=1)[cells.row]
    fraction, overall = cells.data / sizes, totals / max(cells.sum(), 1)
    outside = (totals - cells.data) / np.maximum(cells.sum() - sizes, 1)
    evidence = sizes * (rel_entr(fraction, overall) + rel_entr(1 - fraction, 1 - overall))
    dominant = cells.data > np.bincount(labels[labels >= 0])[cells.col] / 2
    # With the finite population correction, since clusters are drawn without replacement.
    threshold = np.log(max(cells.nnz, 1) / _ALPHA)
    significant = evidence * cells.sum() / np.maximum(cells.sum() - sizes, 1) > threshold
    exclusive = dominant & (cells.data > totals / 2)
    enriched = (fraction > _MIN_LIFT * outside) & (fraction > overall) & (cells.data > 1)
    for cell in np.flatnonzero(enriched & (significant | exclusive)).tolist():
        value = str(column.cat.categories[cells.row[cell]])
        text = f"{column.name} {value}: {fraction[cell]:.0%} ({overall[cell]:.0%} overall)"
        name = value if _is_descriptive(value) else f"{column.name} {value}"
        yield int(cells.col[cell]), text, float(evidence[cell]), name if dominant[cell] else ""


def _is_descriptive(value: str) -> bool:
    return sum(char.isalpha() for char in value) > 2 and value.lower() not in ("true", "false", "yes")


def _iter_mean_traits(column: pd.Series, labels: Ints) -> Iterator[tuple[int, str, float, str]]:
    values = pd.Series(column.to_numpy(float, na_value=np.nan))
    values = values[(labels >= 0) & np.isfinite(values)]
    if not (std := values.std()) > 0:
        return
    groups, overall = values.groupby(labels[values.index]).agg(["mean", "size"]), values.mean()
    effects = (groups["mean"] - overall) / std
    evidence = groups["size"] * effects**2 / 2
    threshold = np.log(2 * len(groups) / _ALPHA)
    for cluster in groups.index[(effects.abs() > _MIN_EFFECT_SIZE) & (evidence > threshold)]:
        mean = format_number(groups["mean"][cluster])
        text = f"{column.name}: mean {mean} ({format_number(overall)} overall)"
        yield int(cluster), text, float(evidence[cluster]), ""


def format_traits(traits: pd.DataFrame, k: int) -> list[str]:
    texts: list[list[str]] = [[] for _ in range(k)]
    for cluster, text in zip(traits["cluster"], traits["text"], strict=True):
        texts[cluster].append(text)
    return ["; ".join(cluster_texts[:_MAX_TRAIT_COUNT]) for cluster_texts in texts]


def make_cluster_names(traits: pd.DataFrame, top_members: list[str]) -> list[str]:
    """The dominant value, or else the top member. The top member also disambiguates duplicate values."""
    dominant = traits[traits["name"] != ""].drop_duplicates("cluster")
    values = dict(zip(dominant["cluster"], dominant["name"], strict=True))
    counts = dominant["name"].value_counts()
    names = []
    for cluster, member in enumerate(top_members):
        value = values.get(cluster)
        names.append(
            f"around {member}" if value is None else value if counts[value] == 1 else f"{value} · {member}"
        )
    return names
