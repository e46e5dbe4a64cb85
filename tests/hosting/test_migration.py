"""Uploads of formats 1 and 2 open as the graphs that they were.

The expected values are those of the releases that wrote each format. Never derive them from today's reader.
"""

import json
from pathlib import Path

import pytest

from eigencut.analysis.errors import EigencutError
from eigencut.analysis.loading import Limits
from eigencut.server.settings import Settings
from eigencut.server.storage import reading
from eigencut.server.storage import store as store_module
from eigencut.server.storage.store import Store
from tests.hosting.tools import run_service, wait_until
from tests.loading.samples import get_edges

ID = "0" * 32
IMPORTS = Path(__file__).parents[1] / "loading/imports"
INPUTS = IMPORTS.with_name("inputs")
MAIL = "sender,recipient\na,b\nb,a\nb,c\nc,b\nc,d\n"
# A file and its options; then for formats 1 and 2 the node count, edge count, direction and total weight
CASES = [
    (MAIL, {}, (4, 3, False, 3), (4, 3, False, 3)),
    (MAIL, {"directed": "true"}, (4, 5, True, 5), (4, 5, True, 5)),
    ("a -> b\nb -> c", {}, (3, 2, True, 2), (3, 2, True, 2)),
    ("origin,destination,passengers\na,b,30\nb,c,40\n", {}, (3, 2, False, 2), (3, 2, False, 2)),
    ("source,target,retweet_count\na,b,0\nb,c,4\nc,d,5\n", {}, (4, 2, False, 9), (4, 2, False, 9)),
    ("source,target,score\na,b,3\nb,c,4\n", {}, (3, 2, False, 2), (3, 2, False, 7)),
    ("source,target,weight,capacity\na,b,3,10\nb,c,4,20\n", {}, (3, 2, False, 7), (3, 2, False, 30)),
    ("a b 0\nb c 2\nc d 1", {}, (4, 2, False, 3), (4, 2, False, 3)),
    ("source,target\na,b\nb,-\n", {}, (3, 2, False, 2), (2, 1, False, 1)),
    ("Giver,Taker\nAnn,Bo\nBo,Cy\nCy,Ann\nCy,Di\n", {}, (6, 5, False, 5), (6, 5, False, 5)),
    (",x,y,z\nAnn,1,0,1\nBo,0,1,1\n", {}, (5, 4, False, 4), (5, 4, False, 4)),
    ('{"graph": {"edges": [{"source": "a", "target": "b"}]}}', {}, (2, 1, False, 1), (2, 1, True, 1)),
    ("a-b\nb-c\nc_d\nd-e", {}, (6, 3, False, 3), (6, 3, False, 3)),
    ("0 -> 1 2\n1 -> 0 2 3\n2 -> 0\n3 -> 1", {}, (5, 4, True, 7), (5, 4, True, 7)),
    ("from,to,distance,capacity\na,b,3,10\nb,c,4,20\n", {}, (3, 2, False, 7), (3, 2, False, 30)),
    ("1: 0 1 1\n2: 1 0 1\n3: 1 1 0", {}, (4, 5, False, 5), (4, 5, False, 5)),
]


def store_legacy(directory, version, files, options=None, **fields):
    """`files` has each file's text by its name on disk."""
    (stored := directory / "uploads" / ID).mkdir(parents=True)
    for name, text in files.items():
        (stored / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    record = {"version": version, "created": "2026-01-01T12:00:00+00:00", "token_sha256": "", "name": "a.csv"}
    record |= {"nodes_name": "b.csv" if "nodes" in files else None, "options": options or {}}
    (stored / "upload.json").write_text(json.dumps(record | fields))
    return Store(Settings(data_dir=directory))


def read_stored(store, **link):
    return reading.read_upload(store.find_upload(ID), link, Limits())


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(("text", "options", "first", "second"), CASES)
def test_an_upload_opens_as_it_did_and_is_migrated_once(
    tmp_path, monkeypatch, version, text, options, first, second
):
    store = store_legacy(tmp_path, version, {"graph": text}, options)
    graph = read_stored(store)
    assert (len(graph), graph.edge_count, graph.directed, graph.edges.weight.sum()) == (first, second)[
        version - 1
    ]
    monkeypatch.delattr(reading, "migrate_dataset")
    assert read_stored(store).digest == graph.digest


def test_an_uppercase_header_and_a_cost_column_keep_their_reading(tmp_path):
    rows = "".join(f"Hub,Lab {letter}\n" for letter in "abcdefgh")
    assert read_stored(store_legacy(tmp_path / "header", 2, {"graph": "KUNDE,BANK\n" + rows})).edge_count == 8
    costs = store_legacy(tmp_path / "cost", 2, {"graph": "source,target,cost_usd\na,b,3\nb,c,4"})
    assert read_stored(costs).weights == "distance"


@pytest.mark.parametrize(("version", "expected"), [(1, {"a>b": 1}), (2, {"b>a": 1})])
def test_arcs_between_head_and_tail_keep_their_orientation(tmp_path, version, expected):
    store = store_legacy(tmp_path, version, {"graph": "head,relation,tail\na,r,b"}, {"directed": "true"})
    assert get_edges(read_stored(store)) == expected


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        ("1 2 3\n2 3 1\n3 1 2", "3 nodes · 3 edges · weights as strength"),
        (
            "0 12 30 47 80\n12 0 18 35 68\n30 18 0 17 50\n47 35 17 0 33\n80 68 50 33 0",
            "5 nodes · 10 edges · weights as distance",
        ),
    ],
)
def test_a_doubtful_matrix_keeps_its_reading(tmp_path, text, summary):
    graph = read_stored(store_legacy(tmp_path, 2, {"graph": text}))
    assert (graph.summary, graph.report.options["header"]) == (summary, "false")


def test_points_with_many_zeros_stay_points(tmp_path):
    rows = [
        ",".join([f"s{row}", *(str((row + column) % 2 * (row + column / 8)) for column in range(7))])
        for row in range(20)
    ]
    text = "\n".join(["sample,Na,Mg,Al,Si,K,Ca,Ba", *rows])
    assert read_stored(store_legacy(tmp_path, 2, {"graph": text})).points.shape == (20, 7)


def test_a_row_of_dashes_that_was_a_point_gives_a_warning(tmp_path):
    rows = "".join(f"p{row},{row / 7},{row % 3 / 7},{row % 4 / 7}\n" for row in range(12))
    graph = read_stored(store_legacy(tmp_path, 2, {"graph": "name,height,mass,span\n,-,-,-\n" + rows}))
    assert any("An earlier release" in note for note in graph.report.notes)


def read_legacy_file(directory, version, path):
    return read_stored(store_legacy(directory, version, {"graph": path.read_bytes()}, name=path.name))


@pytest.mark.parametrize(
    ("version", "path", "summary"),
    [
        (2, INPUTS / "customers.csv", "200 nodes · 200 edges · weights as strength"),
        (2, INPUTS / "wide-seller-buyer.csv", "43 nodes · 271 edges · weights as strength"),
        (1, INPUTS / "namesakes-towns.csv", "5 nodes · 5 edges"),
        (1, INPUTS / "points-rounding-constant.csv", "197 nodes · 100 edges"),
        (1, IMPORTS / "bikeshare-dates.csv", "24 nodes · 12 edges"),
        (1, IMPORTS / "survey-with-attributes.csv", "8 nodes · 5 edges"),
        (1, IMPORTS / "mm-bip-square.mtx", "2 nodes · 1 arc"),
        (1, IMPORTS / "neo4j-apoc.jsonl", "8 nodes · 12 edges"),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_an_upload_keeps_its_shape_and_endpoints(tmp_path, version, path, summary):
    assert read_legacy_file(tmp_path, version, path).summary == summary


@pytest.mark.parametrize(
    ("version", "path", "cause"),
    [
        (2, INPUTS / "quoted-hashtag-last-line.csv", "quoted cells"),
        (2, INPUTS / "points-rounding-constant.csv", "constant up to rounding"),
        (1, IMPORTS / "correlation-float32.csv", "may differ"),
        (1, IMPORTS / "dot-strict-default.dot", "misread"),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_a_reading_that_no_option_repeats_has_a_warning(tmp_path, version, path, cause):
    first = read_legacy_file(tmp_path, version, path)
    for graph in (first, read_stored(Store(Settings(data_dir=tmp_path)))):
        assert any(note.level == "warning" and cause in note for note in graph.report.notes)


@pytest.mark.parametrize("version", [1, 2])
def test_a_plain_edge_list_has_no_warning(tmp_path, version):
    assert read_stored(store_legacy(tmp_path, version, {"graph": MAIL})).dataset.warning is None


def test_an_old_link_that_names_the_endpoints_keeps_the_old_weights(tmp_path):
    store = store_legacy(tmp_path, 2, {"graph": "origin,destination,passengers\na,b,30\nb,c,40\n"})
    assert not read_stored(store, source_column="destination", target_column="origin").has_weights
    with pytest.raises(EigencutError, match="no such column"):
        read_stored(store, source_column="city")


def test_an_old_link_decides_on_a_joined_table_s_unmatched_rows(tmp_path):
    files = {"graph": MAIL, "joined-1": "id,unit\na,x\nb,x\nc,y\nd,y\nz,y\n"}
    store = store_legacy(tmp_path, 2, files, joined_names=["units.csv"])
    links = [{}, {"source_column": "recipient", "target_column": "sender"}, {"unmatched": "keep"}]
    assert [len(read_stored(store, **link)) for link in links] == [4, 4, 5]


@pytest.mark.parametrize("failing_index", [0, 1])
def test_an_interrupted_migration_keeps_the_old_record(tmp_path, monkeypatch, failing_index):
    store, directory = store_legacy(tmp_path, 2, {"graph": MAIL}), tmp_path / "uploads" / ID
    record, write_file, paths = (directory / "upload.json").read_bytes(), store_module._write_file, []

    def write_partially(path, stream):
        paths.append(path)
        if len(paths) <= failing_index:
            return write_file(path, stream)
        path.write_bytes(stream.read(10))
        raise OSError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(store_module, "_write_file", write_partially)
        read_stored(store)
    assert (directory / "upload.json").read_bytes() == record
    assert not read_stored(store).directed and not store.find_upload(ID).legacy
    assert (directory / "upload.2.json").read_bytes() == record
    assert len([*directory.iterdir()]) == 3


def test_a_failed_migration_leaves_the_record_unchanged(tmp_path):
    store = store_legacy(
        tmp_path, 2, {"graph": MAIL, "joined-1": "id,unit\ny,1\nz,2"}, joined_names=["b.csv"]
    )
    with pytest.raises(EigencutError, match="No column"):
        read_stored(store)
    assert store.find_upload(ID).legacy


def test_the_options_of_an_old_link_apply_to_the_old_reading(tmp_path):
    store = store_legacy(tmp_path, 2, {"graph": MAIL})
    assert not read_stored(store, source_column="recipient", target_column="sender").directed
    assert read_stored(store, directed="true").edge_count == 5


def test_joined_tables_keep_their_codes_their_key_and_their_unmatched_rows_out(tmp_path):
    tables = {"joined-1": "id,unit\n1,99\n2,7\n9,7\n", "joined-2": "who,art\nAnn,1\nBo,2\nCy,2\nDi,3\n"}
    files = {"graph": "source,target\n1,2\n2,3\n", **tables}
    store = store_legacy(tmp_path, 2, files, {"missing": "99"}, joined_names=["units.csv", "scores.csv"])
    attributes = read_stored(store).attributes
    assert attributes["unit"].dropna().to_dict() == {"1": 99, "2": 7}
    assert attributes["who"].to_dict() == {"1": "Ann", "2": "Bo", "3": "Di"}


def test_a_table_on_a_generated_graph(tmp_path):
    base = {"source": "path", "options": [["size", "3"]], "edits": ""}
    store = store_legacy(
        tmp_path, 2, {"joined-1": "id,unit\n0,x\n1,y\n2,y\n"}, base=base, joined_names=["b.csv"]
    )
    assert read_stored(store).attributes["unit"].tolist() == ["x", "y", "y"]


@pytest.mark.parametrize("name", ["typed-one-slip.txt", "excel-formula-all.xlsx", "excel-error.xlsx"])
def test_a_file_that_is_refused_today_still_opens(tmp_path, name):
    assert read_stored(
        store_legacy(tmp_path, 1, {"graph": (IMPORTS / name).read_bytes()}, name=name)
    ).edge_count


def test_an_upload_in_a_read_only_directory_opens_unchanged(tmp_path, monkeypatch):
    def refuse_write(path, stream):
        raise PermissionError

    monkeypatch.setattr("eigencut.server.storage.store._write_file", refuse_write)
    store = store_legacy(tmp_path, 2, {"graph": MAIL})
    assert not read_stored(store).directed and store.find_upload(ID).legacy


def test_an_idle_server_migrates_the_uploads_that_nobody_opens(tmp_path, monkeypatch):
    monkeypatch.setattr("eigencut.server.service.iter_warm_up_work", list)
    monkeypatch.setattr("eigencut.server.service._WARM_UP_DELAY_SECONDS", 0)
    store = store_legacy(tmp_path, 1, {"graph": MAIL})
    with run_service(tmp_path, warm_up=True):
        wait_until(lambda: not store.find_upload(ID).legacy)
    assert store.find_upload(ID).dataset.files[0].resolved["directed"] == "false"
