"""What each format's specification allows beyond the plainest file."""

import json
from pathlib import Path

import pytest

import eigencut as ec
from tests.loading.samples import get_edges, has_note, read_content

CASES = Path(__file__).parents[1] / "cases"
MARKET = "%%MatrixMarket matrix "


def make_graphml(body, keys="", default="undirected"):
    return f'<graphml>{keys}<graph edgedefault="{default}">{body}</graph></graphml>'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'Creator "x" graph [ # remark\n node [id 1 label "a ]"] node[id 2 label "&#233;&amp;"] '
            "edge [source 1 target 2 value 1E1]]",
            {"a ]-é&": 10},
        ),
        (
            'graph [ node [id 1 label "x"] node [id 2 label "x"] edge [source 1 target 2] directed 1 ]',
            {"1>2": 1},
        ),
        (
            "graph [ edge [source 1 target 2 graphics [Line [point [x 1]] width 9]] node [id 1] node [id 2] "
            "]",
            {"1-2": 1},
        ),
        ("Graph [ Node [ID 1] Node [ID 2] Edge [Source 1 Target 2] ]", {"1-2": 1}),
        (
            make_graphml('<edge source="a" target="b"/><edge source="b" target="c" directed="true"/>'),
            {"a-b": 1, "b>c": 1},
        ),
        (
            make_graphml(
                '<edge source="a" target="b"/><edge source="b" target="c"><data key="w"> 2 </data></edge>',
                '<key id="w" for="edge" attr.name="Weight"><default>5</default></key>',
            ),
            {"a-b": 5, "b-c": 2},
        ),
        (
            make_graphml(
                '<edge source="a" target="b"/>', '<key id="weight" for="edge"><default>5</default></key>'
            ),
            {"a-b": 5},
        ),
        (
            '<g:graphml xmlns:g="urn:g"><g:graph edgedefault="directed"><g:edge source="a" target="b"/>'
            "</g:graph></g:graphml>",
            {"a>b": 1},
        ),
        (
            '<gexf><graph defaultedgetype="directed"><edges><edge source="a" target="b" type="mutual"/>'
            '<edge source="b" target="c" weight="2"/></edges></graph></gexf>',
            {"a-b": 1, "b>c": 2},
        ),
        (
            '<gexf><graph><edges><edge source="a" target="b"><attvalues><attvalue for="weight" value="3"/>'
            "</attvalues></edge></edges></graph></gexf>",
            {"a-b": 3},
        ),
        ("*Vertices 3\n*Arcs\n*Edges\n1 2\n2 3 2 c Red", {"1-2": 1, "2-3": 2}),
        ('% remark\n*vertices 3\n1 a\n2 "b b"\n3 c\n*edgeslist\n1 2 3', {"a-b b": 1, "a-c": 1}),
        (
            "*Vertices 2 % two\n*Partition p\n*Vertices 2\n1\n2\n*Arcs\n1 2 [1-5]\n2 1 c Red",
            {"1>2": 1, "2>1": 1},
        ),
        ("dl n=2\nlabels:\nAnn Lee\nBo Yu\ndata:\n0 1\n0 0", {"Ann Lee>Bo Yu": 1}),
        (
            '[{"data": {"id": "a", "start": 1, "end": 9}}, {"data": {"source": "a", "target": "b"}}]',
            {"a-b": 1},
        ),
        ("*Vertices 3 1\n*Matrix\n2 3", {"1-2": 2, "1-3": 3}),
        ("*Vertices 2\n*Matrix\n0 2\n2 0", {"1-2": 2}),
        ('*Vertices 2\n*Arcs :1 "likes"\n1 2\n*Arcs :2 "knows"\n2 1', {"1>2": 1, "2>1": 1}),
        (MARKET + "array real general\n2 2\n0\n3\n4\n0", {"2>1": 3, "1>2": 4}),
        (MARKET + "array real symmetric\n2 2\n0\n3\n0", {"1-2": 3}),
        (MARKET + "coordinate integer skew-symmetric\n2 2 1\n2 1 3", {"2>1": 3, "1>2": -3}),
        (MARKET + "coordinate real general\n2 2 2\n2 1 3\n1 2 3", {"1-2": 3}),
        ("%MatrixMarket matrix coordinate pattern symmetric\n\n3 3 2\n2 1\n2 3 ", {"1-2": 1, "2-3": 1}),
        (MARKET + "coordinate pattern general\n1 2 1\n1 2", {"column 2-row 1": 1}),
        (
            '{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 1, "target": 0, "value": 2}]}',
            {"a-b": 2},
        ),
        ('{"nodes": [{"id": "a"}, {"id": "b"}], "links": [{"source": 1, "target": 0}]}', {"a-b": 1}),
        ('{"nodes": [{"id": 1}, {"id": 0}, {"id": 2}], "edges": [{"from": 0, "to": 2}]}', {"0-2": 1}),
        (
            '{"nodes": [{"id": "a"}, {"id": "b"}], "links": [{"source": {"id": "a"}, '
            '"target": {"id": "b"}}]}',
            {"a-b": 1},
        ),
        (
            '[{"data": {"id": "a"}}, {"data": {"id": "e", "source": "a", "target": "b", "weight": 2}}]',
            {"a-b": 2},
        ),
        (
            '{"options": {"type": "mixed"}, "nodes": [{"key": "a"}, {"key": "b"}, {"key": "c"}], "edges": ['
            '{"source": "a", "target": "b", "attributes": {"weight": 2}}, {"source": "b", "target": "c", '
            '"undirected": true}]}',
            {"a>b": 2, "b-c": 1},
        ),
        (
            '{"graph": {"directed": true, "nodes": {"a": {}, "b": {}}, "edges": [{"source": "a", '
            '"target": "b"}]}}',
            {"a>b": 1},
        ),
        ('{"a": ["b"], "b": ["a", "c"], "c": ["b"]}', {"a-b": 1, "b-c": 1}),
        ('{"a": {"b": {"weight": 2}}, "b": {"a": {"weight": 2}}}', {"a-b": 2}),
        ('{"u": ["v", "w"], "v": ["x"]}', {"u-v": 1, "u-w": 1, "v-x": 1}),
        ('[["a", "b", {"weight": 2}]]', {"a-b": 2}),
        ('{"source": ["a", "b"], "target": ["b", "c"]}', {"a-b": 1, "b-c": 1}),
        ('{"from": {"0": "a"}, "to": {"0": "b"}, "weight": {"0": 2}}', {"a-b": 2}),
        ('{"columns": ["target", "source"], "index": [0], "data": [["a", "b"]]}', {"a-b": 1}),
        ('{"source": "a", "target": "b"}\n{"source": "b", "target": "c"}\n', {"a-b": 1, "b-c": 1}),
        ("[[1, 2], [2, 3, 4]]", {"1-2": 1, "2-3": 4}),
        ("/* x */ strict graph { a -- b [weight=2] b -- a [weight=3]; // y\n }", {"a-b": 3}),
        (
            'DiGraph "G" { edge [weight=2]; a:p:n -> {b c} -> "d" + "e"; k=v }',
            {"a>b": 2, "a>c": 2, "b>de": 2, "c>de": 2},
        ),
        (
            'graph { subgraph s { edge [len=4] a--b } b--c; -1.5--"q\\"" [label=<<b>x</b>>] }',
            {"a-b": 4, "b-c": 1, '-1.5-q"': 1},
        ),
        ("digraph { subgraph s {a b} c -> subgraph s {} }", {"c>a": 1, "c>b": 1}),
        ("dl n=3 format=lowerhalf diagonal=absent\ndata:\n2\n0 3", {"1-2": 2, "2-3": 3}),
        ("DL N = 2\nlabels embedded\ndata:\n b a\na 2 0\nb 0 3", {"a>b": 2, "b>a": 3}),
        ("dl n=3 format=edgelist1\nlabels embedded:\ndata:\nAnn bo 2\nANN cy", {"Ann>bo": 2, "Ann>cy": 1}),
        ("dl nr=2, nc=1\nrow labels:\na,b\ncol labels:\nx\ndata:\n1\n2", {"a-x": 1, "b-x": 2}),
        ("dl nr=2 nc=2 format=edgelist2\ndata:\n1 1", {"column 1-row 1": 1}),
        ("dl n=3 format=nodelist1b\ndata:\n2 2 3\n0\n1 1", {"1>2": 1, "1>3": 1, "3>1": 1}),
        ("dl n=2 nm=2\nmatrix labels:\nx,y\ndata:\n0 2 0 0\n0 0 3 0", {"1>2": 2, "2>1": 3}),
        ("dl n=2 nm=2 format=nodelist1b\ndata:\n1 2\n0\n!\n0\n1 1", {"1>2": 1, "2>1": 1}),
        ("strict graph { edge [weight=2]; a -- b [weight=5]; b -- a }", {"a-b": 5}),
        ("graph { a -- b [key=k, weight=2]; b -- a [key=k]; a -- b [key=j, weight=4] }", {"a-b": 6}),
        ("graph { subgraph s { edge [weight=4] } subgraph s { a -- b } b -- c }", {"a-b": 4, "b-c": 1}),
        ("graph { subgraph s {a} subgraph t { subgraph s {b} -- c } }", {"b-c": 1}),
        (
            '<gexf><graph mode="dynamic"><attributes class="edge"><attribute id="weight" title="Weight"/>'
            '</attributes><edge source="a" target="b" weight="2"><attvalue for="weight" value="7"/></edge>'
            '</graph><graph><edge source="b" target="c"/></graph></gexf>',
            {"a-b": 7},
        ),
        (
            '{"graphs": [{"nodes": {"a": {}, "b": {}}, "edges": [{"source": "a", "target": "b"}]}, {}]}',
            {"a>b": 1},
        ),
        (
            '{"nodes": [{"id": 1}, {"id": 2}, {"id": 5}, {"id": 6}], "edges": [{"from": 2, "to": 3}]}',
            {"2-3": 1},
        ),
        ('{"nodes": [{"id": 1}, {"id": 2}], "links": [{"source": 0, "target": 1}]}', {"1-2": 1}),
        (
            '{"network": {"items": [{"id": 1}], "links": [{"source_id": 1, "target_id": 2, "strength": 9}]}}',
            {"1-2": 9},
        ),
        (
            '{"type": "node", "id": "0", "labels": ["P"], "properties": {"start": 1990, "end": 2000}}\n'
            '{"type": "relationship", "id": "0", "start": {"id": "0"}, "end": {"id": "1"}, '
            '"properties": {"weight": 2, "start": 1995}}',
            {"0>1": 2},
        ),
        (MARKET + "coordinate pattern general\n% kind: bipartite graph\n1 1 1\n1 1", {"column 1-row 1": 1}),
        ("*Vertices 2\n*Edges\n1 2 w 3", {"1-2": 1}),
        ("graph { a -- b [weight=2.5e-3] }", {"a-b": 0.0025}),
        ("10 pp 20\n20 pd 30", {"10-20": 1, "20-30": 1}),
        ("a b\tpp\tc\td\nlone", {"a b-c": 1, "a b-d": 1}),
        ("% remark\n4 2\n2\n1 4\n\n2\n", {"1-2": 1, "2-4": 1}),
        ("3 1 111 2\n1 5 6 2 9\n1 5 6 1 9\n1 5 6\n", {"1-2": 9}),
    ],
)
def test_reads(text, expected):
    assert get_edges(read_content(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        'graph { a [pos="1.5,2!"]; b [pos="3,4"]; a -- b [pos="e,1,2 3,4"] }',
        "graph [ node [id 1 pos 1.5 pos 2] node [id 2 graphics [center [x 3 y 4]]] ]",
        '*Vertices 2\n1 "a" 1.5 2 0.5 ellipse\n2 "b" 3 4 0.5 ellipse',
        '{"nodes": [{"id": 1, "pos": [1.5, 2]}, {"id": 2, "position": {"x": 3, "y": 4}}], "edges": []}',
    ],
)
def test_positions_become_x_and_y(text):
    graph = read_content(text)
    assert graph.attributes.to_dict("list") == {"x": [1.5, 3], "y": [2, 4]}
    assert graph.rows is None


@pytest.mark.parametrize(
    ("text", "column", "expected"),
    [
        ("a pp b\nb pd c", "interaction", ["pp", "pd"]),
        ('*Vertices 2\n*Arcs :1 "likes"\n1 2\n*Arcs\n1: 2 1\n2: 2 1', "relation", ["likes", "likes", 2]),
        ('*Vertices 2\n*Arcs\n1 2 3 l "old friend" [1-5]', "label", ["old friend"]),
        ("dl n=2 nm=2\nmatrix labels:\nx,y\ndata:\n0 2 0 0\n0 0 3 0", "relation", ["x", "y"]),
        (
            make_graphml(
                '<edge source="a" target="b"/><edge source="b" target="c"><data key="k">1</data></edge>',
                '<key id="k" for="edge" attr.type="boolean"><default>false</default></key>',
            ),
            "k",
            [False, True],
        ),
    ],
)
def test_edges_keep_their_other_values(text, column, expected):
    assert list(map(str, read_content(text).edge_table[column])) == list(map(str, expected))


def test_pajek_vertices_keep_their_attributes_but_not_placeholders():
    text = (
        "*Partition p\n*Vertices 2\n1\n2\n*Network n\n*Vertices 2\n1 a 0 0 ellipse at N\n2 b 0 0 ellipse at S"
    )
    assert read_content(text).attributes.to_dict("list") == {"at": ["N", "S"], "partition p": [1, 2]}


def test_a_repeated_gml_edge_is_reported():
    graph = ec.load(CASES / "gml-duplicate-edge.gml")
    assert (len(graph), graph.edge_count, graph.report.merged) == (3, 2, 1)


def test_pajek_edges_among_arcs_run_both_ways():
    graph = ec.load(CASES / "pajek-arcs-and-edges.net")
    assert graph.adjacency.toarray().tolist() == [[0, 2, 0, 0], [0, 0, 5, 0], [0, 5, 0, 1], [0, 0, 1, 0]]


def test_a_pajek_project_has_node_columns():
    text = (
        "*Network n\n*Vertices 3\n*Edges\n1 2\n*Partition clan\n*Vertices 3\n4\n4\n9\n*Vector wealth\n"
        "*Vertices 3\n.5\n1\n2"
    )
    graph = read_content(text)
    assert graph.categories == ["partition clan"]
    assert graph.attributes["vector wealth"].tolist() == [0.5, 1, 2]


def test_yed_labels_and_groups():
    drawing = (
        '<data key="g"><y:ShapeNode><y:Geometry x="1.5" y="2"/><y:NodeLabel>{}<y:LabelModel/>'
        "</y:NodeLabel></y:ShapeNode></data>"
    )
    inner = f'<graph><node id="n0::n0">{drawing.format("Member")}</node></graph>'
    body = f'<node id="n0">{drawing.format("Group")}{inner}</node><edge source="n0" target="n0::n0"/>'
    graph = read_content(make_graphml(body, '<key id="g" for="node" yfiles.type="nodegraphics"/>'))
    assert graph.labels == ["Group", "Member"]
    assert list(graph.attributes) == ["x", "y", "label"]


def test_xml_is_read_in_the_encoding_it_declares():
    text = '<?xml version="1.0" encoding="ISO-8859-2"?>' + make_graphml('<node id="Łódź"/>')
    assert list(read_content(text.encode("iso8859-2")).nodes) == ["Łódź"]


def test_dot_clusters_and_labels_become_columns():
    graph = read_content('graph { subgraph cluster_x { a [label="Ann"] b } subgraph cluster_y { c } a -- c }')
    assert graph.attributes["cluster"].tolist() == ["cluster_x", "cluster_x", "cluster_y"]
    assert graph.labels == ["Ann", "b", "c"]


def test_unlisted_and_repeated_nodes_are_reported():
    graph = read_content(make_graphml('<node id="a"/><node id="a"/><edge source="a" target="b"/>'))
    assert has_note(graph, "repeated node (a)")
    assert has_note(graph, "only the edges name (b)")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("g.gml", "graph [\n node [ id 1 ]\n edge [ source 1", "Line 3: “edge \\[” never closes"),
        ("g.gml", "graph [\n\n edge [ source 1 ] ]", "Line 3: this edge needs both"),
        ("g.gml", "graph [ node [ id 1 ]\n edge [ source 1 target 2 weight x ] ]", "Line 2: the weight “x”"),
        ("g.graphml", "<graphml>\n<graph>\n<node id='a'></graph>", "Line 3: the XML is broken"),
        ("g.graphml", make_graphml("\n<hyperedge/>"), "Line 2: a hyperedge"),
        ("g.gexf", "<gexf>\n<edge source='a'/></gexf>", "Line 2: this <edge> has no “target”"),
        ("g.net", "*Vertices 2\n*Edges\n1 3", "Line 3: there is no vertex 3"),
        ("g.net", "*Vertices 2\n*Matrix\n0 1\n1", "Line 4: the matrix has 3 cells"),
        ("g.mtx", MARKET + "coordinate real general\n% x\n2 2 1\n1 3 1", "Line 4"),
        ("g.mtx", MARKET + "coordinate real general\n2 2 2\n1 2 1", "Truncated"),
        ("g.mtx", MARKET + "coordinate complex general\n2 2 1\n1 2 1 1", "complex"),
        ("g.json", '{"nodes": [],\n "links": [}', "Line 2: the JSON is broken"),
        ("g.json", '{"links": [{"source": 1, "target": 2}, {"source": 1}]}', "Edge 2"),
        ("g.json", '{"name": "not a graph"}', "no single graph"),
        ("g.json", '[{"name": "a", "color": "b"}]', "lists no edges"),
        ("g.dot", "graph {\n a -- ;\n}", "Line 2: expected a name"),
        ("g.dot", "graph {\n a -- b", "the end of the file"),
        ("g.dl", "dl n=2 format=edgelist1\ndata:\n1 3", "Line 3: “3” is not among"),
        ("g.sif", "a pp b\nb c", "Line 2"),
        ("g.graph", "3 2\n2\n1 3\n", "listed at only one of its ends"),
    ],
)
def test_errors_name_the_line_and_the_cause(name, text, message):
    with pytest.raises(ec.EigencutError, match=message):
        read_content(text, name)


def test_an_edge_list_may_be_named_like_a_metis_file():
    assert get_edges(read_content("a,b\nb,c", "people.graph")) == {"a-b": 1, "b-c": 1}


def test_json_edges_may_differ_in_their_keys_and_quote_brackets():
    note = '\\"' + "[{" * 200 + "\\"
    edges = [
        {"source": "a", "target": "b", "note": note},
        {"from": "b", "to": "c", "year": 1990},
        {"year": 1991, "note": "]", "target": "d", "source": "c"},
    ]
    table = read_content(json.dumps({"edges": edges}), "g.json").edge_table
    assert table[["source", "target"]].to_numpy().tolist() == [[*"ab"], [*"bc"], [*"cd"]]
    assert table["note"].dropna().to_dict() == {0: note, 2: "]"}
    assert table["year"].dropna().astype(int).to_dict() == {1: 1990, 2: 1991}
    with pytest.raises(ec.EigencutError, match="Edge 4: it needs both"):
        read_content(json.dumps({"edges": [*edges, {"source": "a"}]}), "g.json")
