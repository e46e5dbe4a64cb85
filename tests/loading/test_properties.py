import random

import pytest

import eigencut as ec
from tests.loading.samples import (
    FORMATS,
    corrupt_bytes,
    get_edges,
    make_random_graph,
    read_content,
    serialize_graph,
)


@pytest.mark.parametrize("format", FORMATS)
def test_a_random_graph_reads_back_the_same_by_name_and_by_content(format):
    for seed in range(6):
        original = make_random_graph(seed, format)
        graph = read_content(serialize_graph(original, format), format if seed % 2 else "pasted.txt")
        link = ">".join if original.is_directed() else lambda ends: "-".join(sorted(ends))
        assert sorted(graph.nodes) == sorted(original)
        assert get_edges(graph) == {link(ends): weight for *ends, weight in original.edges(data="weight")}


@pytest.mark.parametrize("format", FORMATS)
def test_the_reported_options_give_the_same_graph(format):
    data = serialize_graph(make_random_graph(7, format), format)
    graph = read_content(data, format)
    assert read_content(data, format, **graph.report.options).digest == graph.digest


@pytest.mark.parametrize("format", FORMATS)
def test_a_corrupted_file_raises_or_has_every_record_accounted_for(format):
    rng, data = random.Random(format), serialize_graph(make_random_graph(0, format), format)
    for _ in range(25):
        try:
            graph = read_content(corrupt_bytes(data, rng), format)
        except ec.EigencutError:
            continue
        report = graph.report
        assert report.records == graph.edge_count + report.merged + report.loops + report.skipped
        assert graph.nodes.is_unique
