"""Compressed files, archives, and files past the limits."""

import bz2
import gzip
import io
import lzma
import tarfile
import tracemalloc
import zipfile

import openpyxl
import pytest

import eigencut as ec
from eigencut.analysis.loading import Limits
from tests.loading.samples import (
    FORMATS,
    get_edges,
    make_random_graph,
    make_xls,
    read_content,
    serialize_graph,
)

HUGE = 3_000_000_000
MANY = " ".join(map(str, range(4000)))


def make_zip(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def make_tar(data):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:bz2") as archive:
        for name in ("set/README.set", "set/out.set"):
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return file.getvalue()


PACKERS = [
    gzip.compress,
    bz2.compress,
    lzma.compress,
    make_tar,
    lambda data: make_zip({"g": data, "__MACOSX/._g": "x"}),
]


@pytest.mark.parametrize("pack", PACKERS)
@pytest.mark.parametrize("format", ["edges.csv", "graph.gml", "edges.xlsx"])
def test_compressed_files_load(pack, format):
    data = serialize_graph(make_random_graph(0, format), format)
    assert get_edges(read_content(pack(data), "download")) == get_edges(read_content(data, format))


def test_an_archive_may_hold_edges_and_nodes():
    graph = read_content(
        make_zip({"nodes.csv": "id,group\na,1\nb,2", "edges.csv": "a,b", "README.txt": "a,c"})
    )
    assert (get_edges(graph), graph.categories) == ({"a-b": 1}, ["group"])


@pytest.mark.parametrize("pack", PACKERS)
def test_the_size_limit_applies_after_unpacking(pack):
    with pytest.raises(ec.EigencutError, match=r"more than 0\.1 MB"):
        read_content(pack(b"a,b\n" * 50_000), limits=Limits(megabytes=0.1))


@pytest.mark.parametrize("pack", PACKERS)
def test_a_truncated_archive_raises(pack):
    with pytest.raises(ec.EigencutError, match="cannot be unpacked"):
        read_content(pack(str(list(range(500))).encode())[:-300])


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_keeps_to_the_node_and_edge_limits(format):
    data = serialize_graph(make_random_graph(0, format), format)
    graph = read_content(data, format)
    assert (
        read_content(data, format, limits=Limits(nodes=len(graph), edges=graph.report.records)).digest
        == graph.digest
    )
    for limit, maximum in (("nodes", len(graph) - 1), ("edges", graph.edge_count - 1)):
        with pytest.raises(ec.EigencutError, match=f"more than {maximum} {limit}"):
            read_content(data, format, limits=Limits(**{limit: maximum}))


def test_comments_and_empty_lines_do_not_count_as_edges():
    limits = Limits(nodes=3000, edges=3000)
    assert read_content("a,b\n\n\n# remark\n" * 2000, limits=limits).report.records == 2000
    with pytest.raises(ec.EigencutError, match="more than 3,000 edges"):
        read_content("a,b\n" * 4001 + '"never closed', limits=limits)  # raises before it is parsed


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.net", "*Vertices 2\n*Edges\nbroken\n" + "1 2\n" * 5000),
        ("g.dl", "dl n=2 format=edgelist1\ndata:\nbroken\n" + "1 2\n" * 5000),
        ("g.sif", "is broken\n" + "a pp b\n" * 5000),
        ("g.dot", "graph { ] " + "a--b;" * 5000),
        ("g.json", "[broken " + "[1, 2]," * 8000),
        ("g.csv", "a,b\n" + "c," * 30_000),
    ],
    ids=lambda value: value[:8],
)
def test_a_long_file_is_refused_before_it_is_parsed(name, content):
    with pytest.raises(ec.EigencutError, match="more than 3,000"):
        read_content(content, name, limits=Limits(nodes=3000, edges=3000))


def test_defaults_count_as_often_as_they_are_inherited():
    defaults = " ".join(f"k{key}=1" for key in range(100))
    with pytest.raises(ec.EigencutError, match="more than 1 MB"):
        read_content(f"graph {{ node [{defaults}] {MANY} }}", limits=Limits(megabytes=1))


def make_shared_string_xlsx():
    row = '<row><c t="s"><v>0</v></c></row>'
    sheet, text = f"<sheetData>{row * 10_000}</sheetData>", f"<sst><si><t>{'a' * 32_000}</t></si></sst>"
    return make_zip({"xl/workbook.xml": "", "xl/worksheets/sheet1.xml": sheet, "xl/sharedStrings.xml": text})


def make_far_cell_xlsx(cell):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[cell] = "a"
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("g.net", f"*Vertices {HUGE}", "limit"),
        ("g.net", "*Vertices 2000000\n*Matrix\n0", "size calls for"),
        ("g.mtx", f"%%MatrixMarket matrix coordinate real general\n{HUGE} {HUGE} 1\n1 2 1", "limit"),
        ("g.mtx", f"%%MatrixMarket matrix coordinate real general\n9 9 {HUGE}\n1 2 1", "limit"),
        ("g.mtx", "%%MatrixMarket matrix array real general\n3000 3000\n1", "do not fit"),
        ("g.dl", f"dl n={HUGE}\ndata:\n0", "limit"),
        ("g.dl", "dl n=2000000\ndata:\n0", "size calls for"),
        ("g.graph", f"{HUGE} 1\n2\n1", "limit"),
        ("g.dot", "graph { {" + MANY + "} -- {" + MANY + "} }", "limit"),
        *(("g.xlsx", make_far_cell_xlsx(cell), "very far") for cell in ("XFD1048576", "Z200000", "ZZ9000")),
        ("g.xls", make_xls({(0, 0): "a", (20_000, 255): "b"}), "very far"),
        ("g.xls", make_xls({(row, 0): "x" * 30_000 for row in range(8000)}), "limit"),
        ("g.xlsx", make_shared_string_xlsx(), "limit"),
        ("g.dot", "graph { " + "x" * 200_000 + " -- {" + MANY + "} }", "limit"),
        ("g.sif", "x" * 200_000 + " pp " + MANY, "limit"),
        ("g.adjlist", "a b\n" + "x" * 200_000 + " " + MANY, "limit"),
        ("g.gml", "graph [ " + "a [ " * 100_000, "nested"),
        ("g.json", "[" * 100_000, "nested"),
        ("g.dot", "graph " + "{" * 100_000, "nested"),
        ("g.graphml", "<graphml>" + "<a>" * 100_000, "nested"),
        ("g.graphml", '<!DOCTYPE g [<!ENTITY a "aa">]><graphml><node id="&a;"/></graphml>', "entities"),
        ("g.gexf", '<!DOCTYPE g [<!ENTITY a SYSTEM "other.txt">]><gexf>&a;</gexf>', "entities"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_small_file_with_a_huge_declared_size_raises_in_bounded_memory(name, content, message):
    read_content("%%MatrixMarket matrix array real general\n1 1\n1")  # so that imports are not measured
    tracemalloc.start()
    try:
        with pytest.raises(ec.EigencutError, match=message):
            read_content(content, name)
        assert tracemalloc.get_traced_memory()[1] < 10 * 2**20
    finally:
        tracemalloc.stop()
