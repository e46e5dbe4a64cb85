"""A pytest plugin that counts the networkx tests which the backend runs rather than declines."""

import pytest

from eigencut.interop import networkx_backend

ANSWERED, DECLINED, FUNCTIONS = set(), set(), set()


@pytest.fixture(autouse=True)
def record_calls(request, monkeypatch):
    call_function = networkx_backend._call_function

    def call_and_record(name, /, *args, **kwargs):
        try:
            return call_function(name, *args, **kwargs)
        except NotImplementedError:
            DECLINED.add(request.node.nodeid)
            name = None
            raise
        finally:
            if name:
                ANSWERED.add(request.node.nodeid)
                FUNCTIONS.add(name)

    monkeypatch.setattr(networkx_backend, "_call_function", call_and_record)


def pytest_terminal_summary(terminalreporter):
    unreached = sorted(set(networkx_backend.MODULE_BY_FUNCTION) - FUNCTIONS)
    counts = f"answered {len(ANSWERED)}, only declined {len(DECLINED - ANSWERED)}"
    terminalreporter.write_line(f"{counts}, functions not reached {unreached}")
