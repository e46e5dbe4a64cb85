"""The page of a new installation, whose kernels are interpreted."""

from tests.hosting.tools import read_url, run_program

LINKS = ["?view=centrality&measure=betweenness", "?view=partition&rule=exact", "?view=clusters"]


def test_the_first_views_match_the_compiled_ones_and_compile_nothing(make_app, tmp_path):
    cache_directory = tmp_path / "kernels"
    variables = {
        "EIGENCUT_INTERPRET": "",
        "EIGENCUT_HOST": "127.0.0.1",
        "EIGENCUT_PORT": "0",
        "EIGENCUT_DATA_DIR": str(tmp_path / "data"),
        "NUMBA_CACHE_DIR": str(cache_directory),
    }
    with run_program("app.py", **variables) as process:
        interpreted, compiled = make_app(read_url(process)), make_app()
        for link in LINKS:
            assert interpreted.open_link(link).headline == compiled.open_link(link).headline != ""
        interpreted.page.close()
    assert list(cache_directory.iterdir())  # numba creates a directory for each package of kernels
    assert list(cache_directory.rglob("*.nbi")) == []
