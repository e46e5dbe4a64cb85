"""The matrices of a graph's undirected view."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ..coercion import accept_any_source
from ..declarations import Parameter
from ..edges import Edges
from ..graph import Floats, Graph, Ints

TAU_FRACTION = 0.25
RESIDUAL_RTOL = 5e-8  # the iterative solvers' tolerance, relative to ‖M‖
KINDS = ("adjacency", "degree", "laplacian", "normalized", "regularized", "incidence")
_KIND = Parameter("matrix", "Matrix", "choice", "laplacian", choices=KINDS)


@dataclass(frozen=True, eq=False)
class Operator:
    """S(C − A)S, with S and C diagonal: the form of L, of its two normalized versions, and of −A."""

    adjacency: sparse.csr_array
    kind: str
    tau: float = 0.0

    def __len__(self) -> int:
        return int(self.adjacency.shape[0])

    @cached_property
    def degrees(self) -> Floats:
        return np.asarray(self.adjacency.sum(axis=1), dtype=float)

    @cached_property
    def center(self) -> Floats:
        """The diagonal of C."""
        return np.zeros(len(self)) if self.kind == "adjacency" else self.degrees + self.tau

    @cached_property
    def scale(self) -> Floats:
        """The diagonal of S."""
        if self.kind in ("laplacian", "adjacency"):
            return np.ones(len(self))
        return 1 / np.sqrt(np.where(self.center > 0, self.center, 1))

    @cached_property
    def diagonal(self) -> Floats:
        return self.center if self.kind in ("laplacian", "adjacency") else (self.center > 0).astype(float)

    @property
    def off_diagonal(self) -> sparse.csr_array:
        """SAS."""
        off_diagonal = self.adjacency.copy()
        off_diagonal.data *= (
            np.repeat(self.scale, np.diff(off_diagonal.indptr)) * self.scale[off_diagonal.indices]
        )
        return off_diagonal

    @cached_property
    def matrix(self) -> sparse.csr_array:
        return (sparse.diags_array(self.diagonal) - self.off_diagonal).tocsr()

    @property
    def singular(self) -> bool:
        """Whether every component has the eigenvalue 0, with the eigenvector S⁻¹1."""
        return self.kind in ("laplacian", "normalized")

    @cached_property
    def null(self) -> Floats:
        """The unit eigenvector of 0 as one column if the matrix is singular, or else no column."""
        vector = 1 / self.scale[:, None]
        return (vector / np.linalg.norm(vector))[:, : int(self.singular)]

    @cached_property
    def lower_bound(self) -> float:
        """Gershgorin's lower bound on the eigenvalues."""
        return float(((self.center - self.degrees) * self.scale**2).min())

    def select_nodes(self, members: Ints) -> Operator:
        """The submatrix on `members`, which must consist of entire components."""
        return Operator(self.adjacency[members][:, members], self.kind, self.tau)


def build_operator(graph: Graph, kind: str) -> Operator:
    graph.require_usable_weights()
    return Operator(graph.undirected, kind, compute_tau(graph, kind))


def compute_tau(graph: Graph, kind: str = "regularized") -> float:
    """τ: a fixed fraction of the largest component's mean degree, so isolated nodes do not change it."""
    if kind != "regularized":
        return 0.0
    if not graph.edge_count:
        return 1.0
    return TAU_FRACTION * float(graph.undirected.sum(axis=1)[graph.components == 0].mean())


@accept_any_source
def matrix_of(graph: Graph, kind: str = "laplacian") -> sparse.csr_array:
    """A, D, L = D − A, the normalized or regularized Laplacian, or the incidence matrix N.

    All are of the undirected view, with nodes in file order. N has one row per edge, holding √w and −√w,
    so that L = NᵀN. An isolated node's row of the normalized Laplacian is zero.
    """
    kind = _KIND.parse(kind)
    operator = build_operator(graph, kind)
    if not len(graph):
        return sparse.csr_array((0, 0))
    if kind == "adjacency":
        return operator.adjacency.copy()
    if kind == "degree":
        return sparse.diags_array(operator.degrees, format="csr")
    return _build_incidence(operator.adjacency) if kind == "incidence" else operator.matrix


def _build_incidence(adjacency: sparse.csr_array) -> sparse.csr_array:
    edges = sparse.triu(adjacency, format="coo")
    data = np.outer(np.sqrt(edges.data), [1, -1]).ravel()
    indices = np.column_stack(edges.coords).ravel()
    return sparse.csr_array((data, indices, 2 * np.arange(edges.nnz + 1)), (edges.nnz, adjacency.shape[0]))


def compute_edge_terms(graph: Graph, vector: Floats) -> tuple[Ints, Ints, Floats]:
    """The endpoints i, j of each edge of the undirected view, and its term w(xᵢ − xⱼ)² of xᵀLx."""
    source, target, weight, _ = Edges.from_matrix(graph.undirected, directed=False)
    return source, target, weight * np.square(vector[source] - vector[target])
