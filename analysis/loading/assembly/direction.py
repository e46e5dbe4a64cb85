"""Whether the edges have a direction: as the file or an option declares, or else from evidence."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...graph import Bools, Floats
from ...text.wording import format_count
from ..questions import make_choice
from ..records import Records, quote_text, to_texts
from ..tables.column_names import ENDPOINT_WORDS, RELATIVES, has_word, pair_names, split_words
from .numbering import IndexedNodes
from .weight_column import is_time

_READINGS = {"Directed": {"directed": "true"}, "Undirected": {"directed": "false"}}
_NEUTRAL_NAMES = set(
    split_words("""
    coauthor collaborator contact friend from interactor neighbor opponent other partner peer source spouse
    target
""")
)
# Relations that have a direction. The nouns are for a file's name, and the verbs for an edge's type.
_DIRECTED_NOUNS = set(
    split_words("""
    citation dag dependencies dependency digraph directed email flight follow follower foodweb hyperlink mail
    mention migration nomination payment prerequisite regulatory replies retweet sankey transaction transfer
""")
)
_DIRECTED_VERBS = set(
    split_words("""
    activate cite contain depend eat import inhibit invoke manage own regulate reply report require supplies
""")
)
_SYMMETRIC_WORDS = set(split_words("co correlation mutual non not shared similarity symmetric undirected"))
_TYPE_WORDS = {"interaction", "label", "predicate", "relation", "relationship", "type"}
# Agents and participles: buyer, payee, applicant, cited, or sending and receiving
_ROLE_SUFFIX = re.compile(r"\w\w(er|or|ee|ant|ent|\wed)\b|ing\b.*ing\b")
_MIN_RECIPROCITY = 0.02  # fewer pairs in both directions may be accidental duplicates
_MIN_ROUTE_RECIPROCITY = 0.1  # with fewer return routes, distances may hold both ways
_MAX_RECIPROCITY = 0.95  # with more, the other pairs may be omissions from an undirected list
_MIN_LOG_REPEATS = 0.05  # the fraction of rows that repeat an ordered pair, in a log of events


class _PairCounts(NamedTuple):
    total: int  # unordered pairs of different nodes
    mutual: int  # those that are listed in both directions
    is_symmetric: bool  # all are, with equal weights or equally often
    repeats: int  # rows that repeat an ordered pair


def pop_direction_column(records: Records) -> None:
    """Gephi's tables, and the files that Eigencut writes, give each edge's direction in a column."""
    for name, cells in records.edge_columns.items():
        if str(name).casefold() in ("type", "direction") and cells.dtype == "str":
            kinds = cells.fillna("").str.lower()
            if kinds.isin(["directed", "undirected", "mutual", ""]).all() and (kinds != "").any():
                records.two_way = np.where(kinds == "", not records.directed, kinds != "directed")
                records.directed = bool(records.directed) or not records.two_way.all()
                records.edge_columns = records.edge_columns.drop(columns=name)
                if name == "direction" and records.weights:
                    _drop_reverse_copies(records, np.asarray(records.two_way))
                return


def _drop_reverse_copies(records: Records, two_way: Bools) -> None:
    """Among arcs, Eigencut exports an undirected edge as two opposite arcs."""
    keep = ~(two_way & (records.source.to_numpy() > records.target.to_numpy()))
    if 2 * (count := int((~keep).sum())) == two_way.sum():
        records.source, records.target = records.source[keep], records.target[keep]
        records.edge_columns, records.two_way = records.edge_columns[keep], two_way[keep]
        records.lines, records.mirrored = None if records.lines is None else records.lines[keep], count


def resolve_direction(
    records: Records,
    nodes: IndexedNodes,
    weight: Floats | None,
    meaning: str,
    columns: pd.DataFrame,
    name: str,
    requested: bool | None,
) -> tuple[bool, Bools | None]:
    """Whether the graph is directed, and which of its edges run both ways. `name` is the file's."""
    directed, reason, is_open = bool(records.directed if requested is None else requested), "", False
    if records.directed is None and requested is None:
        directed, reason, is_open = _infer_direction(records, nodes, weight, meaning, columns, name)
    readings = dict(_READINGS)
    if directed and reason and records.options.get("shape") == "edges" and "target_column" in records.options:
        source, target = records.options["source_column"], records.options["target_column"]
        reverse = {"directed": "true", "source_column": target, "target_column": source}
        readings[f"Directed from {quote_text(target)} to {quote_text(source)}"] = reverse
    records.choices.append(make_choice("direction", readings, reason, is_open, is_reversed=not directed))
    records.options["directed"] = str(directed).lower()
    two_way = records.two_way
    if directed and not records.directed:  # arcs as written, unless the endpoints are unordered
        two_way = np.full(len(records.source), records.unordered)
    if directed and two_way is not None and two_way.any():
        count = format_count(int(two_way.sum()), "undirected edge")
        records.notes.append(f"{count} can be followed both ways.")
    return directed, two_way


def _infer_direction(
    records: Records,
    nodes: IndexedNodes,
    weight: Floats | None,
    meaning: str,
    columns: pd.DataFrame,
    name: str,
) -> tuple[bool, str, bool]:
    """The likelier answer, the reason or the question, and whether it is open."""
    if records.options.get("two_mode") == "true":
        return False, "The edges join two kinds of node.", False
    pairs = _count_pairs(nodes, weight, meaning)
    if pairs.is_symmetric:
        return False, "Every pair is listed both ways alike.", False
    names = records.endpoint_names
    kind, quoted = _classify_names(*names), " and ".join(map(quote_text, names))
    is_nominations = records.options.get("shape") == "nominations"
    if (is_nominations or kind == "different") and not _has_node_on_both_sides(nodes):
        return False, "No node is both a source and a target.", False
    if is_nominations:
        return True, "Each row names the nodes that its node chose.", False
    has_lists = records.implicit_options.get("list_separator", "none") != "none"
    if kind == "roles" or (kind == "different" and (has_lists or _has_role_word(*names))):
        if meaning == "distance" and pairs.mutual < _MIN_ROUTE_RECIPROCITY * pairs.total:
            return False, f"{quoted} suggest a direction, but the distances are mostly listed one way.", True
        return True, f"{quoted} are two roles.", False
    if meaning != "distance" and (subject := _find_directed_subject(name, columns)) and not _is_sorted(nodes):
        return True, f"{quote_text(subject)} names a relation that has a direction.", kind == "symmetric"
    if pairs.mutual < 2 and kind == "different":
        return True, f"{quoted} could be two roles, or two names for the same one.", True
    if pairs.mutual < 2:
        return False, f"{'Only one' if pairs.mutual else 'No'} pair is listed both ways.", False
    evidence = f"{pairs.mutual:,} of {pairs.total:,} pairs are listed both ways"
    is_rare = pairs.mutual < _MIN_RECIPROCITY * pairs.total
    if is_rare and pairs.mutual / 3 <= pairs.repeats <= 3 * pairs.mutual:
        return False, f"Only {evidence}, about as many as are listed twice the same way.", False
    if kind == "symmetric":
        return False, f"{evidence}, but {quoted} suggest no direction.", True
    if weight is None and _MAX_RECIPROCITY * pairs.total <= pairs.mutual < pairs.total:
        return False, f"{evidence}: the rest could be arcs, or omissions.", True
    if is_rare:
        return True, f"Only {evidence}: they could be arcs, or duplicates.", True
    if kind != "ordered" and pairs.repeats > _MIN_LOG_REPEATS * len(nodes.source) and _is_log(columns):
        question = f"{evidence}, but pairs recur as in a log, where their order may mean nothing."
        return kind == "different" or names[0].casefold() == "source", question, True
    return True, evidence + (", with different weights." if pairs.mutual == pairs.total else "."), False


def _classify_names(source: str, target: str) -> str:
    """The kind of a known pair of names, "different" for two other nouns, or else "neutral"."""
    first, second = {*split_words(source)}, {*split_words(target)}
    extra_words = [first - second, second - first]  # one name may add words, as in "line from" and "to"
    stems = [" ".join(words & ENDPOINT_WORDS) for words in extra_words if min(map(len, extra_words)) == 1]
    if known := [*(pair_names([source, target]) or pair_names(stems)).values()]:
        return known[0].kind
    nouns = [[word for word in split_words(name) if word not in ("id", "name")] for name in (source, target)]
    texts = ["".join(words) for words in nouns]
    is_neutral = any(text.removesuffix("s") in _NEUTRAL_NAMES for text in texts)
    # Single letters, and fbus and tbus, name no roles.
    return "neutral" if is_neutral or texts[0][1:] == texts[1][1:] or len(texts[1]) < 3 else "different"


def _has_role_word(source: str, target: str) -> bool:
    """Whether a word that only one name has denotes a role, unlike red and blue."""
    words = " ".join({*split_words(source)} ^ {*split_words(target)})
    return has_word(words, RELATIVES | ENDPOINT_WORDS) or _ROLE_SUFFIX.search(words) is not None


def _find_directed_subject(name: str, columns: pd.DataFrame) -> str | None:
    """The type that most edges have, or else the file's `name`, if it is like "cites" or "citations"."""

    def is_directed(text: str, vocabulary: set[str]) -> bool:
        words = [*split_words(text), *map("".join, pairwise(split_words(text)))]  # also food_web
        return has_word(" ".join(words), vocabulary) and _SYMMETRIC_WORDS.isdisjoint(words)

    for column in (column for column in columns if has_word(str(column), _TYPE_WORDS)):
        types = to_texts(columns[column].head(200)).fillna("").tolist()
        directed = [text for text in types if is_directed(text, _DIRECTED_VERBS)]
        if len(directed) > len(types) / 2:
            return str(directed[0])
    return name if is_directed(name, _DIRECTED_NOUNS) else None


def _is_sorted(nodes: IndexedNodes) -> bool:
    """Whether every row has the smaller id first, as when arcs were made undirected."""
    source, target = nodes.ids[nodes.source[:2000]], nodes.ids[nodes.target[:2000]]
    excess = source.str.len() - target.str.len()  # 9 comes before 10
    return bool((source <= target).all() or np.where(excess == 0, source <= target, excess < 0).all())


def _is_log(columns: pd.DataFrame) -> bool:
    """Whether repeats are events: they have a time, or no text column makes them different relations."""
    has_text = any(cells.dtype in ("category", "str") for _, cells in columns.items())
    return not has_text or any(is_time(str(name), cells) for name, cells in columns.items())


def _has_node_on_both_sides(nodes: IndexedNodes) -> bool:
    is_source = np.zeros(len(nodes.ids), bool)
    is_source[nodes.source] = True
    return bool(is_source[nodes.target].any())


def _count_pairs(nodes: IndexedNodes, weight: Floats | None, meaning: str) -> _PairCounts:
    source, target = nodes.source, nodes.target
    keep = (source != target) & (weight is None or meaning != "strength" or weight != 0)
    if not keep.all():
        source, target, weight = source[keep], target[keep], None if weight is None else weight[keep]
    # The lowest bit is the direction, so that the two directions of a pair are adjacent once sorted.
    keys = np.minimum(source, target).astype(np.int64) << 32
    keys |= np.maximum(source, target).astype(np.int64) << 1
    keys |= source > target
    ordered = np.sort(keys)
    steps = ordered[1:] ^ ordered[:-1]
    repeat_count, mutual = int(np.count_nonzero(steps == 0)), int(np.count_nonzero(steps == 1))
    total = len(keys) - repeat_count - mutual
    is_symmetric = 0 < mutual == total
    if is_symmetric and (repeat_count or weight is not None):
        starts = np.flatnonzero(np.append(1, steps))
        sums = np.add.reduceat(np.ones(len(keys)) if weight is None else weight[np.argsort(keys)], starts)
        is_symmetric = np.allclose(sums[::2], sums[1::2], rtol=1e-6, atol=0)
    return _PairCounts(total, mutual, is_symmetric, repeat_count)
