"""Size limits for loading."""

from dataclasses import dataclass

from ..errors import EigencutError


@dataclass(frozen=True)
class Limits:
    """Readers check these as soon as a size is declared, before they allocate memory for it."""

    megabytes: float = 200  # after unpacking
    nodes: int = 2_000_000
    edges: int = 10_000_000
    depth: int = 100  # of nested brackets or elements

    @property
    def bytes(self) -> int:
        return int(self.megabytes * 2**20)

    def check_bytes(self, count: int) -> None:
        if count > self.bytes:
            raise _make_limit_error(f"holds more than {self.megabytes:g} MB once unpacked")

    def check_nodes(self, count: int) -> None:
        if count > self.nodes:
            raise _make_limit_error(f"has more than {self.nodes:,} nodes")

    def check_edges(self, count: int) -> None:
        if count > self.edges:
            raise _make_limit_error(f"has more than {self.edges:,} edges")

    def check_depth(self, depth: int) -> None:
        if depth > self.depth:
            raise _make_limit_error(f"is nested more than {self.depth:,} levels deep")


def _make_limit_error(violation: str) -> EigencutError:
    return EigencutError(
        f"This file {violation}, which is the limit here. Load a smaller one, or have the limit raised."
    )
