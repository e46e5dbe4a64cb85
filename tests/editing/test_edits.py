"""What-if edits."""

import base64
import json

import numpy as np
import pandas as pd
import pytest

import eigencut as ec
from eigencut.analysis.centrality import MEASURES
from eigencut.analysis.cuts import RULES
from eigencut.analysis.editing.edits import describe_edits
from eigencut.analysis.editing.steps import MAX_JSON_LENGTH, MAX_STEP_COUNT
from tests.awkward import AWKWARD, build_test_graph

KARATE = ec.load("karate")


def encode_mask(flags):
    return base64.urlsafe_b64encode(np.packbits(flags).tobytes()).decode().rstrip("=")


def get_strengths(graph):
    """Each edge as its two ids, joined by - or >, with its strength."""
    source, target, _, two_way = graph.edges
    endpoints = zip(graph.nodes[source], np.where(two_way, "-", ">"), graph.nodes[target], strict=True)
    return dict(zip(map("".join, endpoints), graph.strengths, strict=True))


@pytest.mark.parametrize("weights", ["strength", "distance"])
@pytest.mark.parametrize("directed", [False, True])
def test_an_edited_graph_equals_the_same_graph_from_a_file(tmp_path, weights, directed):
    def load_rows(rows):
        (tmp_path / "edges.csv").write_text("\n".join(["source,target,weight", *rows.split()]))
        return ec.load(tmp_path / "edges.csv", weights=weights, directed=directed)

    steps = [
        ["remove_nodes", "gone"],
        ["remove_edge", "b", "d"],
        ["add_node", "new"],
        ["set_edge", "new", "a", 2.5],
        ["set_edge", "e", "new"],
        ["set_edge", "b", "c", 7],
        ["keep_largest"],
    ]
    edited = ec.edit(load_rows("a,b,1 b,c,2 c,gone,4 c,a,3 x,y,1 c,d,1 b,d,2 d,e,5"), json.dumps(steps))
    loaded = load_rows("a,b,1 b,c,7 c,a,3 c,d,1 d,e,5 e,new,1 new,a,2.5")
    assert edited.digest == loaded.digest
    for measure in MEASURES:
        assert ec.centrality(edited, measure.name).values.equals(ec.centrality(loaded, measure.name).values)
    for rule in RULES:
        assert ec.partition(edited, rule.name).labels.equals(ec.partition(loaded, rule.name).labels)
    assert np.array_equal(ec.spectrum(edited, 4).vectors, ec.spectrum(loaded, 4).vectors)
    assert ec.cluster(edited, 2).labels.equals(ec.cluster(loaded, 2).labels)


def test_an_edit_shares_no_state_or_memo_with_the_original():
    graph = ec.load("karate")
    before = ec.partition(graph, "ratio").cut, get_strengths(graph)
    edited = ec.edit(graph, [["set_edge", 0, 33, 50]])
    assert ec.partition(edited, "ratio").cut != before[0]
    assert (ec.partition(graph, "ratio").cut, get_strengths(graph)) == before


def test_a_weight_takes_effect_where_weights_were_ignored():
    edited = ec.edit(KARATE, [["set_edge", "1", "0", 3]])
    assert get_strengths(edited) == get_strengths(KARATE) | {"0-1": 3}
    assert set(get_strengths(KARATE).values()) == {1}
    assert ec.edit(KARATE, [["set_edge", "0", "33"]]).weights == "ignore"


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (["set_edge", "b", "a", 4], {"a>b": 2, "b>a": 4, "b-c": 5}),
        (["set_edge", "c", "b", 4], {"a>b": 2, "b-c": 4}),
        (["remove_edge", "c", "b"], {"a>b": 2}),
        (["remove_edge", "a", "b"], {"b-c": 5}),
    ],
)
def test_arcs_have_a_direction_and_edges_do_not(step, expected):
    mixed = build_test_graph([("a", "b", 2), ("b", "c", 5)], directed=True, two_way=[False, True])
    assert get_strengths(ec.edit(mixed, [step])) == expected


def test_node_columns_stay_aligned():
    edited = ec.edit(KARATE, [["keep_nodes", "2", "0", "1"], ["add_node", "guest"]])
    assert edited.nodes.tolist() == edited.attributes.index.tolist() == ["0", "1", "2", "guest"]
    assert edited.attributes["club"].cat.categories.tolist() == [KARATE.attributes["club"].iloc[0]]
    assert pd.isna(edited.attributes.at["guest", "club"])


@pytest.mark.parametrize("size", [1, 8, 9, 24, 34])
def test_a_mask_picks_among_the_current_nodes(size):
    flags = np.arange(size) % 7 != 5
    steps = [["keep_nodes", *range(34 - size, 34)], ["keep_mask", encode_mask(flags)]]
    assert ec.edit(KARATE, steps).nodes.equals(KARATE.nodes[34 - size :][flags])


@pytest.mark.parametrize("graph", AWKWARD.values(), ids=AWKWARD)
def test_adding_and_removing_changes_nothing(graph):
    steps = [["add_node", "p"], ["add_node", "q"], ["set_edge", "p", "q"], ["remove_nodes", "q", "p"]]
    assert ec.edit(graph, steps).digest == graph.digest


def test_descriptions():
    steps = [
        ["remove_nodes", *"abcde"],
        ["add_node", "{x}"],
        ["remove_edge", "a", "b"],
        ["set_edge", "a", "b", 2],
        ["keep_nodes", "a"],
        ["keep_mask", encode_mask([1, 0, 1])],
        ["keep_largest"],
    ]
    assert describe_edits(steps) == [
        "Removed a, b, c and 2 more",
        "Added {x}",
        "Removed the edge a–b",
        "Set the edge a–b to weight 2",
        "Kept only 1 node",
        "Kept only 2 nodes",
        "Kept only the largest component",
    ]
    assert describe_edits("") == []


INVALID_EDITS = [
    ("[[", "not valid JSON"),
    ("[" * 100_000, "not valid JSON"),
    (" " * (MAX_JSON_LENGTH + 1), "characters"),
    ([["keep_largest"]] * (MAX_STEP_COUNT + 1), "Undo some"),
    ('{"a": 1}', "list of steps"),
    ('["keep_largest"]', "must be a list that starts with"),
    ("[[[]]]", "must be a list that starts with"),
    ('[["explode"]]', "must be a list that starts with"),
    ('[["remove_nodes"]]', "one or more"),
    ('[["keep_largest", 1]]', "takes nothing"),
    ('[["add_node", null]]', "one node id"),
    ('[["add_node", "\\ud800"]]', "one node id"),
    ('[["add_node", " "]]', "needs a name"),
    ('[["add_node", "0"]]', "already"),
    ('[["remove_nodes", "0"], ["remove_edge", "0", "1"]]', "Edit 2 .* no node “0”"),
    ('[["remove_edge", "0", "33"]]', "no edge"),
    ('[["set_edge", "0", "0"]]', "two different"),
    *(
        (f'[["set_edge", "0", "1", {weight}]]', "positive weight")
        for weight in ("0", "-1", "NaN", "1e999", "9" * 400, '"2"', "true")
    ),
    ('[["keep_mask", "a+b="]]', "damaged"),
    ('[["keep_mask", "AAAAA"]]', "damaged"),
    ([["keep_mask", encode_mask([1] * 8)]], "another size"),
    ([["keep_mask", encode_mask([1] * 35)]], "another size"),
]


@pytest.mark.parametrize(("edits", "phrase"), INVALID_EDITS, ids=[phrase for _, phrase in INVALID_EDITS])
def test_invalid_edits_raise(edits, phrase):
    with pytest.raises(ec.EigencutError, match=phrase):
        ec.edit(KARATE, edits)
