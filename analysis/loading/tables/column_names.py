"""What a column's name says about its contents."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...errors import EigencutError
from ...text.wording import format_list
from ..records import quote_text

_WORD, _CAMEL_BOUNDARY = re.compile(r"[^\W\d_]+|\d+"), re.compile(r"(?<=[a-z])(?=[A-Z])")


def _split_name(name: str) -> list[str]:
    return _WORD.findall(_CAMEL_BOUNDARY.sub(" ", name[:500]).casefold())


def _to_word_set(text: str) -> set[str]:
    return set(_split_name(text))


# Pairs of endpoint names, by what they imply about the direction
_PAIRS = {
    "roles": "origin destination, origin dest, sender receiver, sender recipient, tail head, head tail, "
    "parent child, ego alter, follower followee, follower followed, citing cited, caller callee, "
    "subject object, winner loser, exporter importer, predator prey, pre post, debtor creditor, "
    "lender borrower, seller buyer, payer payee, mentor mentee, origine destination, src dst, "
    "src dest, source destination, source dest, who whom",
    "ordered": "from to, source sink, start end, start ziel, von nach, origen destino, origem destino, "
    "desde hasta, de para, van naar",
    "neutral": "source target, src tgt, src trg, u v, i j, quelle ziel, source cible, bron doel",
    "symmetric": "0 1, 1 2, a b, one two, first second, left right, home away",
}
_PAIR_KINDS = {tuple(pair.split()): kind for kind, pairs in _PAIRS.items() for pair in pairs.split(", ")}
_PARTNERS = {one: [two for first, two in _PAIR_KINDS if first == one] for one, _ in _PAIR_KINDS}
ENDPOINT_WORDS = {word for pair in _PAIR_KINDS for word in pair if len(word) > 1}
_STOP_WORDS = {"id", "node", "name", "vertex", "label", "key", "index"}
_ORDINALS = _to_word_set("first second third fourth fifth sixth best st nd rd th")
# Words for another node of the same kind
RELATIVES = _to_word_set("""
    advisor alter boss by choice colleague contact dam father friend manager mentor mother neighbor nom
    nomination nominee parent partner peer pref preference reports sire spouse supervisor
""")
PEOPLE = _to_word_set("actor author character customer employee member person player student user voter")
_THINGS = _to_word_set("""
    airport book city club company course event film gene group interactor item movie page paper product
    project protein station team
""")
ATTRIBUTES = _to_word_set(
    "age category date day duration edge grade month role row status time timestamp type unnamed week year"
)
GROUPS = _to_word_set("""
    block category class club cluster community conference department dept faction gender group gt kind
    membership mode module partition party role sex side species team truth type
""")
EDGE_WORDS = _to_word_set("connected edge friend friends friendship knows link linked present relation tie")
_TOTALS = {"grand total", *_split_name("total totals sum average mean summe gesamt insgesamt totale totaal")}
_STRENGTHS = _split_name("""
    weight strength value count capacity frequency freq intensity wt w gewicht poids peso anzahl wert
    similarity affinity correlation corr cor rho r score tie n
""")
_DISTANCES = _split_name("""
    distance length cost dist len km miles distanz entfernung länge kosten distancia longueur dissimilarity
""")
_COMPOUND_WORDS = {
    f"{noun}id": [noun, "id"] for noun in RELATIVES | PEOPLE | _THINGS | {"node", "source", "target"}
}


def split_words(name: str) -> list[str]:
    """The words of a name in lower case: "FromNodeId", "from_node_id" and "FROM_NODEID" have the same."""
    return [word for piece in _split_name(name) for word in _COMPOUND_WORDS.get(piece, [piece])]


class NamePair(NamedTuple):
    """Two column names that differ only in a pair of `words`, such as from and to."""

    words: tuple[str, ...]
    is_bare: bool  # the names have no other words but id, node or name
    rank: tuple[bool, ...]  # lowest for the most specific names

    @property
    def kind(self) -> str:
        return _PAIR_KINDS[self.words]

    @property
    def is_standard(self) -> bool:
        return self.is_bare and self.kind != "symmetric"


def pair_names(names: Sequence[str]) -> dict[tuple[int, int], NamePair]:
    """The index pairs of the columns that are named like from and to, or person1 and person2."""
    tokens = [split_words(name) for name in names[:300]]
    stems = [tuple(word for word in name if word not in _STOP_WORDS) for name in tokens]
    pairs = {}
    for source, stem in enumerate(stems):
        for one, two in ((word, partner) for word in stem for partner in _PARTNERS.get(word, ())):
            twin, is_symmetric = _replace_word(stem, one, two), _PAIR_KINDS[one, two] == "symmetric"
            is_series = one.isdigit() and any(
                _replace_word(stem, one, str(int(one) + step)) in stems for step in (-1, 2)
            )
            if is_series or (is_symmetric and len(one) == 1 and tokens[source] == [one]):
                continue
            for target in (index for index, other in enumerate(stems) if other == twin):
                suffixes = [_STOP_WORDS.intersection(tokens[index]) for index in (source, target)]
                is_label = not {"label", "name"}.isdisjoint(suffixes[0])
                rank = suffixes[0] != suffixes[1], len(stem) > 1, is_label, two != "target"
                if (target, source) not in pairs:  # head and tail go by their order
                    pairs[source, target] = NamePair((one, two), len(stem) == 1, rank)
    return pairs


def _replace_word(words: tuple[str, ...], old: str, new: str) -> tuple[str, ...]:
    return tuple(new if word == old else word for word in words)


def find_endpoints(names: Sequence[str]) -> tuple[int, int] | None:
    """The indices of the source and target columns, if they have standard names."""
    if not any(map(str.isalpha, "".join(names[:300]))):
        return None
    ranks = {indices: pair.rank for indices, pair in pair_names(names).items() if pair.is_standard}
    return min(ranks, key=ranks.__getitem__, default=None)


def have_same_noun(first: str, second: str) -> bool:
    """Whether two names denote one kind of thing, as fbus and tbus do."""
    nouns = extract_noun(first), extract_noun(second)
    return nouns[0][1:] == nouns[1][1:] or nouns[0].endswith(nouns[1]) or nouns[1].endswith(nouns[0])


def extract_noun(name: str) -> str:
    """What a column is about: "friend" for "Friend 2", "second friend" and "friendId"."""
    return " ".join(
        word for word in split_words(name) if not word.isdigit() and word not in _STOP_WORDS | _ORDINALS
    )


def has_word(name: str, vocabulary: set[str]) -> bool:
    return any(word in vocabulary or word.removesuffix("s") in vocabulary for word in split_words(name))


def is_generic(name: str) -> bool:
    """Whether a cell names a kind of thing, as a header does, rather than one thing."""
    tokens = split_words(name)
    return bool(tokens) and all(has_word(word, _STOP_WORDS | RELATIVES | PEOPLE | _THINGS) for word in tokens)


def is_placeholder(name: str) -> bool:
    """Whether a column is only numbered, as R, pandas and Excel do it."""
    return re.fullmatch(r"(?:column[ _]?|v|x)?\d+", name, re.IGNORECASE) is not None


def is_id(name: str) -> bool:
    tokens = split_words(name)
    return tokens[-1:] == ["id"] or tokens in (["node"], ["vertex"], ["key"])


def is_label(name: str) -> bool:
    tokens = [word for word in split_words(name) if word not in ("node", "full", "display")]
    return tokens in (["label"], ["name"])


def is_total(name: str) -> bool:
    return name == "All" or " ".join(split_words(name)) in _TOTALS  # pandas writes "All"; "ALL" may be a name


def is_remark(name: str) -> bool:
    """Whether a cell reads like "Source: census" or a database's "(12 rows)"."""
    return re.search(r":( |$)|^\(\d+ rows?\)|^Notes?\. ", name) is not None


def match_weight_name(name: str) -> tuple[int, str] | None:
    """For a name like a weight's: its rank among such names, best first, and the meaning it implies."""
    known = [*_STRENGTHS[:2], *_DISTANCES[:3], *_STRENGTHS[2:], *_DISTANCES[3:]]
    tokens = [word if word in known else word.removesuffix("s") for word in split_words(name)]
    ranks = [known.index(word) for word in tokens if word in known and (len(word) > 1 or len(tokens) == 1)]
    if not ranks or {"p", "q", "source", "target", "home", "away"} & {*tokens}:  # e.g. p value, target size
        return None
    meaning = "distance" if any(word in _DISTANCES for word in tokens) else "strength"
    return min(ranks) + len(known) * (len(tokens) > 1), meaning


def choose_column(names: list[str], requested: str, option: str) -> str:
    """The column with this name, in any letter case, or else with this number from 1."""
    if requested in names:
        return requested
    numbers = {str(index): name for index, name in enumerate(names, 1)}
    known = numbers | {name.casefold(): name for name in names}
    if requested.strip().casefold() not in known:
        others = f"Choose among {format_list(names, 12)}." if names else "There are none to choose."
        raise EigencutError(f"{option} cannot be {quote_text(requested)}: there is no such column. {others}")
    return known[requested.strip().casefold()]


def make_unique(names: Sequence[str]) -> list[str]:
    """The names, with "column 3" in place of a blank or repeated one."""
    seen: dict[str, None] = {}
    for index, name in enumerate(names, 1):
        while not name or name in seen:
            name = f"{name} (column {index})" if name else f"column {index}"
        seen[name] = None
    return list(seen)
