"""Tables with hundreds of numeric columns, which are parsed as one block."""

import numpy as np
import pandas as pd
import pytest

import eigencut as ec
from eigencut.analysis.loading.tables import blocks
from eigencut.components.serialization import encode_graph
from tests.loading.samples import read_content

IDS = pd.Index([f"s{row}" for row in range(24)], name="id")
EDGES = "source,target\n" + "".join(f"s{row},s{row + 1}\n" for row in range(23))


def make_frame(kind="float"):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(24, 400)).round(4) if kind == "float" else rng.poisson(1, (24, 400))
    return pd.DataFrame(values, IDS).add_prefix("gene")


def make_mixed_frame():
    frame = make_frame()
    frame.iloc[0, 5] = frame.iloc[7, 350] = np.nan
    frame.insert(320, "batch", [1, 2, 3] * 8)
    frame.insert(330, "tissue", ["liver", "lung"] * 12)
    return frame


@pytest.mark.parametrize("dialect", [{}, {"sep": ";", "decimal": ","}, {"sep": "\t", "na_rep": "n/a"}])
def test_a_wide_node_table_keeps_its_values_types_and_order(dialect, monkeypatch):
    monkeypatch.setattr(blocks, "_CHUNK_CELLS", 4000)
    frame = make_mixed_frame()
    graph = read_content(EDGES, nodes=frame.to_csv(**dialect))
    assert (list(graph.attributes), graph.categories) == (list(frame), ["batch", "tissue"])
    np.testing.assert_array_equal(graph.attributes.filter(like="gene"), frame.filter(like="gene"))


def test_a_wide_node_table_keeps_its_integers():
    frame = make_frame("integer")
    pd.testing.assert_frame_equal(
        read_content(EDGES, nodes=frame.to_csv()).attributes, frame, check_names=False
    )


def test_the_decimal_mark_of_the_weights_does_not_apply_to_a_wide_node_table():
    frame = (make_frame().abs() + 1).round(3)
    graph = read_content(EDGES, nodes=frame.to_csv(float_format="%.3f"), decimal="comma")
    np.testing.assert_allclose(graph.attributes, frame)


def test_a_bad_cell_in_a_wide_node_table_is_missing_and_located():
    frame = make_frame().astype(object)
    frame.iloc[4, 390] = "#DIV/0!"
    graph = read_content(EDGES, nodes=frame.to_csv())
    assert graph.attributes["gene390"].isna().tolist() == [row == 4 for row in range(24)]
    assert "line 6" in graph.report.notes[0]


@pytest.mark.parametrize("is_frame", [False, True])
def test_the_options_apply_to_a_wide_node_table(is_frame, tmp_path):
    frame = make_frame("integer").assign(cluster=[4, 9] * 12)
    frame.iloc[3, 399] = 99
    frame.to_csv(path := tmp_path / "nodes.csv")
    graph = ec.load(read_content(EDGES), frame if is_frame else path, missing="99", categories="gene7")
    assert graph.categories == ["gene7", "cluster"]
    assert np.argwhere(graph.attributes.isna()).tolist() == [[3, 399]]


@pytest.mark.parametrize("is_frame", [False, True])
def test_wide_points_equal_their_numbers(is_frame):
    frame = make_mixed_frame()
    graph = ec.load(frame, scaling="none") if is_frame else read_content(frame.to_csv(), scaling="none")
    genes = frame.filter(like="gene")
    np.testing.assert_array_equal(graph.points, genes.fillna(genes.median()))
    assert (list(graph.nodes), graph.categories) == (list(IDS), ["batch", "tissue"])


def test_small_counts_among_hundreds_are_no_classes():
    frame = make_frame("integer") * np.tile([50, 1, 70, 90], 100)
    graph = read_content(frame.assign(outcome=[0, 1] * 12).to_csv(), shape="points")
    assert (graph.points.shape, graph.categories) == ((24, 400), ["outcome"])


def test_counts_in_numbered_columns_are_points():
    assert read_content(
        (make_frame("integer") + make_frame().abs().round() * 9 + 30).to_csv()
    ).points.shape == (24, 400)


def test_a_bad_measurement_in_a_wide_table_names_its_line():
    frame = make_frame().astype(object)
    frame.iloc[4, 390] = "high"
    with pytest.raises(ec.EigencutError, match="Line 6: the measurement “high”"):
        read_content(frame.to_csv())


@pytest.mark.parametrize("is_node_table", [False, True])
def test_too_many_columns_give_the_limit_and_a_remedy(is_node_table):
    text = pd.DataFrame(np.arange(3 * 20_001).reshape(3, -1) + 0.5, IDS[:3]).add_prefix("gene").to_csv()
    with pytest.raises(ec.EigencutError, match=r"20,002 columns.*limit.* 20,000.*transpose"):
        read_content(EDGES, nodes=text) if is_node_table else read_content(text)


def test_the_page_lists_the_leading_numbers_and_every_category():
    graph = read_content(EDGES, nodes=make_mixed_frame().to_csv())
    assert list(graph.listed_attributes) == [*(f"gene{index}" for index in range(300)), "batch", "tissue"]
    assert [column["name"] for column in encode_graph(graph)["columns"]] == list(graph.listed_attributes)
