from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import eigencut as ec


@pytest.fixture
def cliques():
    return ec.load(nx.ring_of_cliques(3, 20)), np.arange(60) // 20


def set_columns(graph, **columns):
    return replace(graph, attributes=pd.DataFrame(columns, index=graph.nodes))


def test_the_table_agrees_with_networkx():
    network = nx.les_miserables_graph()
    labels = ec.cluster(network, recipe="leiden").labels
    confidence = pd.Series(np.linspace(0, 1, len(labels)), labels.index)
    for cluster, row in ec.cluster_table(network, labels, confidence[::-1]).iterrows():
        members = labels.index[labels == cluster]
        assert row["size"] == len(members)
        assert row["conductance"] == pytest.approx(nx.conductance(network, members, weight="weight"))
        assert row["confidence"] == pytest.approx(confidence[members].mean())
        inside = dict(network.subgraph(members).degree(weight="weight"))
        assert inside[row["top_members"].split(", ")[0]] == max(inside.values())
        assert row["name"] == f"around {row['top_members'].split(', ')[0]}"
        cuts = {
            other: nx.cut_size(network, members, labels.index[labels == other], "weight")
            for other in set(labels) - {cluster}
        }
        assert cuts[row["linked_to"][0]] == max(cuts.values())


def test_a_name_needs_a_majority(cliques):
    graph, labels = cliques
    party = ["Greens"] * 18 + ["Blues"] * 2
    party += ["Independents"] + [f"p{node % 4}" for node in range(19)]
    party += ["Reds"] * 20
    names = ec.cluster_table(set_columns(graph, party=pd.Categorical(party)), labels)["name"]
    assert names.tolist()[::2] == ["Greens", "Reds"]
    assert names[1].startswith("around ")


def test_names_prefix_codes_with_the_column_and_are_unique(cliques):
    graph, labels = cliques
    names = ec.cluster_table(set_columns(graph, floor=pd.Categorical([8] * 40 + [3] * 20)), labels)["name"]
    assert names[2] == "floor 3"
    assert names.is_unique
    assert all(name.startswith("floor 8 · ") for name in names[:2])


def test_traits_are_reported_for_signal_and_not_for_noise(cliques):
    graph, labels = cliques
    rng = np.random.default_rng(0)
    noise = {"sex": pd.Categorical(rng.choice(["f", "m"], 60)), "height": rng.normal(size=60)}
    assert not any(ec.cluster_table(set_columns(graph, **noise), labels)["over_represented"])
    table = ec.cluster_table(set_columns(graph, **noise, age=np.where(labels == 1, 60, 30)), labels)
    assert table["over_represented"][1] == "age: mean 60 (40 overall)"


def test_the_table_accepts_arbitrary_labels(cliques):
    graph, _ = cliques
    table = ec.cluster_table(graph, dict.fromkeys(range(20), "x") | dict.fromkeys(range(20, 30), "y"))
    assert table["size"].to_dict() == {"x": 20, "y": 10}
    assert table["linked_to"].tolist() == [["y"], ["x"]]
    assert ec.cluster_table(graph, [-1] * 60).empty
    with pytest.raises(ec.EigencutError, match="length 2; expected 60"):
        ec.cluster_table(graph, [0, 1])


def test_participation_follows_its_definition():
    network = nx.les_miserables_graph()
    labels = ec.cluster(network, recipe="leiden").labels
    expected = {}
    for node in network:
        weights = pd.Series({other: edge["weight"] for other, edge in network[node].items()})
        weights = weights.groupby(labels).sum()
        if len(weights) > 1:
            expected[node] = 1 - ((weights / weights.sum()) ** 2).sum()
    actual = ec.brokers(network, labels)["participation"]
    assert actual.to_dict() == pytest.approx(expected)
    assert actual.round(9).is_monotonic_decreasing
