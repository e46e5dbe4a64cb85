import io
import json
import re
from contextlib import chdir

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import eigencut as ec
from eigencut.components.serialization import encode_column
from eigencut.server.http.factory import create_app
from eigencut.server.settings import Settings

EDGES = "from;to;km\nZoë;=1+1;1,5\n=1+1;007;2\n007;Zoë;4\n007;<b>;1\n<b>;e;3\n".encode()
PEOPLE = "id,team,side\nZoë,a,l\n=1+1,a,l\n007,b,r\n<b>,b,r\ne,b,l\n".encode()


@pytest.fixture
def start_server(tmp_path):
    services = []

    def create_client(**settings):
        app = create_app(Settings(data_dir=tmp_path / "data", warm_up=False, **settings))
        services.append(app.server.extensions["eigencut"])
        return app.server.test_client()

    yield create_client
    for service in services:
        service.close()


@pytest.fixture
def directory(tmp_path):
    (tmp_path / 'my "roads".csv').write_bytes(EDGES)
    (tmp_path / "people.csv").write_bytes(PEOPLE)
    return tmp_path


def upload_graph(client, name="roads.csv", **form):
    files = {"file": (io.BytesIO(EDGES), name), "nodes": (io.BytesIO(PEOPLE), "people.csv")}
    return client.post("/api/graphs", data=files | form).json["id"]


def post_export(client, kind, link, columns=(), prefix=""):
    parts = list(map(encode_column, columns))
    for _ in range(60):
        response = client.post(f"{prefix}/export/{kind}", json={"link": link, "columns": parts})
        if response.status_code != 202:
            break
    return response


def run_script(script, directory):
    variables = {}
    with chdir(directory):
        exec(script, variables)
    return variables["scores"]


@pytest.mark.parametrize("name", ["it's é.csv", "karate"])
def test_a_script_loads_an_upload_by_its_names_and_options(start_server, directory, name):
    client = start_server()
    (directory / name).write_bytes(EDGES)
    source = upload_graph(client, name, weights="distance")
    response = post_export(client, "account", {"graph": source, "view": "centrality", "directed": "true"})
    assert source not in response.text
    assert str(directory) not in response.text
    scores = run_script(response.json["script"], directory)
    graph = ec.load(directory / name, nodes=directory / "people.csv", weights="distance", directed=True)
    assert scores.graph.digest == graph.digest
    assert "team" in scores.graph.attributes
    pd.testing.assert_series_equal(scores.values, ec.centrality(graph).values)


def test_a_script_reorders_swapped_files(start_server, directory):
    (directory / "ties.csv").write_bytes(EDGES)
    client = start_server(graph=str(directory / "people.csv"), nodes=directory / "ties.csv")
    assert 'ec.load("ties.csv", nodes="people.csv", ' in post_export(client, "account", {}).json["script"]


def test_a_script_names_the_operators_file_without_its_directory(start_server, directory):
    path = directory / 'my "roads".csv'
    client = start_server(graph=str(path), nodes=directory / "people.csv", url_prefix="/class")
    response = post_export(client, "account", {"view": "centrality"}, prefix="/class")
    assert str(directory) not in response.text
    assert run_script(response.json["script"], directory).graph.attributes["team"].tolist() == list("aabbb")


def make_columns():
    return [pd.Series([0.1, 1 / 3, np.nan, 2, 3], name="score"), pd.Series(list("AABBB"), name="side")]


def test_tables_hold_every_column_and_no_formula(start_server):
    client = start_server()
    link = {"graph": upload_graph(client)}
    table = pd.read_csv(io.BytesIO(post_export(client, "csv", link, make_columns()).data), dtype={"id": str})
    assert list(table) == ["id", "team", "side_original", "score", "side"]
    assert table["id"].tolist() == ["Zoë", "'=1+1", "007", "<b>", "e"]
    np.testing.assert_allclose(table["score"], make_columns()[0], rtol=1e-15)
    sheet = openpyxl.load_workbook(io.BytesIO(post_export(client, "xlsx", link, make_columns()).data)).active
    assert [cell.value for cell in sheet[3]] == ["=1+1", "a", "l", 1 / 3, "A"]
    assert sheet["A3"].data_type == "s"


@pytest.mark.parametrize(("kind", "reader"), [("graphml", nx.read_graphml), ("gexf", nx.read_gexf)])
def test_graph_files_read_back_with_results_positions_and_edits(start_server, tmp_path, kind, reader):
    client = start_server()
    source = upload_graph(client)
    link = {"graph": source, "layout": "circular", "edits": json.dumps([["set_edge", "e", "Zoë", 7]])}
    path = tmp_path / f"out.{kind}"
    path.write_bytes(post_export(client, kind, link, make_columns()).data)
    assert source.encode() not in path.read_bytes()
    nx_graph, loaded = reader(path), ec.load(path)
    assert nx_graph.number_of_edges() == 6
    assert (nx_graph["e"]["Zoë"]["weight"], nx_graph.nodes["007"]["side"]) == (7, "B")
    np.testing.assert_allclose(loaded.attributes[["x", "y"]], ec.layout(loaded, "circular").values, atol=1e-9)
    np.testing.assert_allclose(loaded.attributes["score"], make_columns()[0])


@pytest.mark.parametrize("kind", ["gexf", "graphml"])
def test_a_graph_file_has_a_dragged_node_where_it_is_on_screen(start_server, tmp_path, kind):
    client, expected = start_server(), ec.layout("karate", "circular").values.copy()
    for point in ([0.25, -3.0], [7.0, 0.5]):  # the second must not come from the cache
        path = tmp_path / f"out.{kind}"
        link = {"layout": "circular", "moved": json.dumps({"5": point})}
        path.write_bytes(post_export(client, kind, link).data)
        expected.loc["5"] = point
        np.testing.assert_allclose(ec.load(path).attributes[["x", "y"]], expected, atol=1e-9)


@pytest.mark.parametrize("base", ["upload", "karate", "barbell"])
def test_a_script_has_the_category_of_a_joined_table_and_the_page_no_warning(start_server, tmp_path, base):
    client, graph = start_server(), ec.generate(base) if base == "barbell" else ec.load("karate")
    graph.edge_table[["source", "target"]].to_csv(tmp_path / "edges.csv", index=False)
    budgets = 100 + 100 * (np.arange(len(graph)) > 0.4 * len(graph))
    pd.DataFrame({"id": graph.ids, "budget": budgets + 0.5}).to_csv(tmp_path / "staff.csv", index=False)

    def post_file(name, **form):
        file = io.BytesIO((tmp_path / name).read_bytes()), name
        return client.post("/api/graphs", data={"file": file, **form}).json["id"]

    opened = post_file("edges.csv") if base == "upload" else base
    source = post_file("staff.csv", opened=f"graph={opened}", join="true")
    link = {"graph": source, "view": "partition", "categories": "budget", "column": "budget"}
    provenance, variables = post_export(client, "account", link).json, {}
    with chdir(tmp_path):
        exec(provenance["script"], variables)
    sides = variables["cut"].labels[graph.ids]
    assert variables["match"].ari == pytest.approx(adjusted_rand_score(budgets, sides))
    assert not [note for note in provenance["reading"] if "budget" in note]
    misspelled = post_export(client, "account", link | {"categories": "budgets"}).json["reading"]
    assert sum("no node column “budgets”" in note for note in misspelled) == 1


def test_large_tables_have_distinct_cache_keys(start_server):
    client, link = start_server(), {"graph": "path", "size": "2000"}
    for middle in (1.5, 2.5):
        column = pd.Series(np.where(np.arange(2000) == 1000, middle, 0), name="v")
        assert pd.read_csv(io.BytesIO(post_export(client, "csv", link, [column]).data))["v"].sum() == middle


def test_bad_requests_return_400_with_the_cause(start_server):
    client = start_server()
    for response, message in [
        (post_export(client, "csv", {}, make_columns()), "do not fit the graph"),
        (client.post("/export/csv", json={"link": {}, "columns": [7]}), "do not fit the graph"),
        (post_export(client, "account", {"graph": "0" * 32}), "no such graph"),
        (post_export(client, "account", {"view": "centrality", "measure": "katz", "alpha": "9"}), "lpha"),
        (post_export(client, "account", {"view": "centrality", "layout": "file"}), "column"),
        (client.post("/export/account", json=[]), "link"),
    ]:
        assert response.status_code == 400
        assert message in response.json["error"]


def test_the_edge_table_has_the_scores_on_screen(start_server):
    client, link = start_server(), {"view": "centrality", "measure": "betweenness", "on": "edges"}
    content = post_export(client, "edges.csv", link).data
    table = pd.read_csv(io.BytesIO(content), dtype={"source": str, "target": str})
    expected = ec.edge_centrality("karate", "betweenness").values
    assert table.set_index(["source", "target"]).iloc[:, -1].to_dict() == pytest.approx(expected.to_dict())
    content = post_export(client, "edges.xlsx", {"graph": upload_graph(client)}).data
    assert ("Zoë", "=1+1", "Undirected", 1.5) in openpyxl.load_workbook(io.BytesIO(content))["Edges"].values


def test_the_script_of_pasted_text_runs_without_a_file(start_server, tmp_path):
    client, text = start_server(), 'Zoë,b\r\nb,"c ""x"""\r\nb,d\\'
    source = client.post("/api/graphs", data={"file": (io.BytesIO(text.encode()), "pasted.txt")}).json["id"]
    script = post_export(client, "account", {"graph": source, "view": "centrality"}).json["script"]
    assert run_script(script, tmp_path).values.index.tolist() == ["Zoë", "b", 'c "x"', "d\\"]


def test_the_script_answers_an_open_question_as_the_page_did(start_server, tmp_path):
    client, content = start_server(), b"from,to\nAnn,Bo\nBo,Cy\nDi,NA\nEd,NA"
    (tmp_path / "ties.csv").write_bytes(content)
    with pytest.raises(ec.EigencutError):
        ec.load(tmp_path / "ties.csv")
    source = client.post("/api/graphs", data={"file": (io.BytesIO(content), "ties.csv")}).json
    script = post_export(client, "account", {"graph": source["id"], "view": "centrality"}).json["script"]
    assert len(run_script(script, tmp_path).values) == source["nodes"]


def post_pdf(client, content, prolog=""):
    svg = f'{prolog}<svg xmlns="http://www.w3.org/2000/svg" width="89mm" height="60mm">{content}</svg>'
    body = {"link": {}, "svg": svg}
    while (response := client.post("/export/pdf", json=body)).status_code == 202:
        body = response.json.get("nextRequest", body)
    return response


def test_an_svg_past_the_limit_is_refused_with_a_remedy(start_server):
    response = post_pdf(start_server(upload_megabytes=1), " " * 18 * 2**20)
    assert response.status_code == 413
    assert "at most 17 MB" in response.json["error"] and "as SVG or PNG" in response.json["error"]


def test_a_poll_for_a_lost_svg_asks_for_another_export(start_server):
    client, body = start_server(), {"link": {}, "svgKey": "unknown"}
    while (response := client.post("/export/pdf", json=body)).status_code == 202:
        pass
    assert "Export it again" in response.json["error"]


def test_a_pdf_is_made_of_shapes_and_text_alone(start_server):
    client = start_server()
    response = post_pdf(client, '<text y="20" font-family="Liberation Sans">λ₂ of Zoë</text>')
    assert response.data.startswith(b"%PDF")
    assert set(re.findall(rb"/BaseFont /\w+\+([A-Za-z]+)", response.data)) == {b"LiberationSans"}
    for rejected in (
        post_pdf(client, '<image href="picture.png"/>'),
        post_pdf(client, "<text>&word;</text>", '<!DOCTYPE svg [<!ENTITY word "text">]>'),
        post_pdf(client, "<text>"),
    ):
        assert "cannot be made a PDF" in rejected.json["error"]
