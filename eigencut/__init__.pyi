# Written by `make stub` from the declarations.

from typing import Any, Literal

from eigencut.analysis.centrality.edge_scoring import EdgeCentrality as EdgeCentrality
from eigencut.analysis.centrality.explanation import Explanation as Explanation
from eigencut.analysis.centrality.scoring import Centrality as Centrality
from eigencut.analysis.centrality.shortest_paths import ShortestPaths as ShortestPaths
from eigencut.analysis.centrality.statistics import Statistics as Statistics
from eigencut.analysis.clusters.assessment import Assessment as Assessment
from eigencut.analysis.clusters.clustering import Clustering as Clustering
from eigencut.analysis.clusters.curve import Curve as Curve
from eigencut.analysis.clusters.scores import Agreement as Agreement
from eigencut.analysis.clusters.scores import agreement as agreement
from eigencut.analysis.clusters.scores import modularity as modularity
from eigencut.analysis.clusters.selection.levels import Levels as Levels
from eigencut.analysis.clusters.selection.levels import suggest_k as suggest_k
from eigencut.analysis.clusters.summary import brokers as brokers
from eigencut.analysis.clusters.summary import cluster_table as cluster_table
from eigencut.analysis.comparison.cluster_flows import ClusterFlows as ClusterFlows
from eigencut.analysis.comparison.groups import GroupComparison as GroupComparison
from eigencut.analysis.comparison.homophily import Homophily as Homophily
from eigencut.analysis.comparison.homophily import HomophilyRanking as HomophilyRanking
from eigencut.analysis.comparison.null_comparison import NullComparison as NullComparison
from eigencut.analysis.comparison.qap import GraphCorrelation as GraphCorrelation
from eigencut.analysis.comparison.rank_intervals import RankIntervals as RankIntervals
from eigencut.analysis.comparison.removal import RemovalCurve as RemovalCurve
from eigencut.analysis.comparison.trends import Snapshots as Snapshots
from eigencut.analysis.comparison.trends import SnapshotSummary as SnapshotSummary
from eigencut.analysis.cuts.profile import CutProfile as CutProfile
from eigencut.analysis.cuts.scoring import Partition as Partition
from eigencut.analysis.cuts.scoring import score_cut as score_cut
from eigencut.analysis.cuts.sweeps import Bounds as Bounds
from eigencut.analysis.cuts.sweeps import Sweep as Sweep
from eigencut.analysis.cuts.sweeps import bounds as bounds
from eigencut.analysis.cuts.sweeps import sweep as sweep
from eigencut.analysis.editing.edits import edit as edit
from eigencut.analysis.errors import EigencutError as EigencutError
from eigencut.analysis.errors import EigencutWarning as EigencutWarning
from eigencut.analysis.graph import Graph as Graph
from eigencut.analysis.layouts import Layout as Layout
from eigencut.analysis.loading.concatenation import concat_graphs as concat_graphs
from eigencut.analysis.loading.limits import Limits as Limits
from eigencut.analysis.notes import Note as Note
from eigencut.analysis.result import Result as Result
from eigencut.analysis.spectra.eigenpairs import Spectrum as Spectrum
from eigencut.analysis.spectra.matrices import matrix_of as matrix_of
from eigencut.analysis.writers.saving import save as save
from eigencut.interop.estimator import SpectralClustering as SpectralClustering
from eigencut.notebook.figures import figure as figure
from eigencut.notebook.inline import show as show
from eigencut.project import load_project as load_project

__version__: str

def ari_curve(
    graph: Any,
    column: str | None,
    k: int | None = None,
    recipe: Literal["regularized", "classic", "normalized"] = "regularized",
    dimensions: int | None = None,
    *,
    scheduler: str | None = None,
    seed: int = 0,
    scaled: bool = True,
) -> Curve:
    """Cluster at d = 1 … `dimensions`, with five seeds from `seed` on, and score each run against `column`.

    Nodes with no value in the column are not scored, and k defaults to its number of groups.
    With no column the score is modularity. Each run equals `cluster` with the same d and seed.

    Methods
    -------
    regularized : unit rows of w₁ … w_(d+1) of I − (D + τI)^(−1/2) A (D + τI)^(−1/2)
        Adds τ to every degree (if that helps) so that dangling nodes cannot take a cluster, runs
        k-means, then moves nodes to the cluster that their edges favor.
    classic : (λ₂w₂, …, λ_(d+1) w_(d+1)) of L = D − A
        Places each node by L’s lowest eigenvectors, each times its eigenvalue, and runs k-means.
    normalized : unit rows of w₁ … w_(d+1) of I − D^(−1/2) A D^(−1/2)
        Runs k-means on each node’s direction from the origin, so its degree does not decide its
        cluster.

    Parameters
    ----------
    recipe : 'regularized', 'classic', 'normalized', default 'regularized'
        Recipe.
    k : int, default None
        Chosen from the evidence if not given.
    dimensions : int, default None
        Eigenvectors after the first; k − 1 if not given.
    seed : int, default 0
        Starts the random numbers.
    scaled : bool, default True
        Multiplies each vector by its eigenvalue. For classic.
    column : column
        The node column of true groups. Without it, the score is modularity.

    Examples
    --------
    >>> int(ec.ari_curve(ec.load("football"), "conference", k=11, recipe="classic").values.idxmax())
    6
    """

def assess(
    clustering: Literal[
        "auto", "regularized", "classic", "normalized", "leiden", "louvain", "bisection", "motif", "balanced"
    ],
    *,
    scheduler: str | None = None,
    k: int | None = None,
    dimensions: int | None = None,
    level: int | None = None,
    seed: int = 0,
    scaled: bool = True,
    resolution: float = 1.0,
    imbalance: float = 0.03,
) -> Assessment:
    """Say whether a graph has groups and whether these clusters are stable, with each node's confidence.

    It is `significant` if the graph passes the test by which `cluster` decides whether to divide it: against
    copies that are made as it was, from data without groups. A node's `confidence` is how often it stays
    with its cluster when the edges are resampled and the graph is clustered again. Given a graph,
    `cluster(graph, **parameters)` comes first. The cost is that of 13 to 39 clusterings.

    Methods
    -------
    auto : score = persistence × Q × fit × e^(−overfit) / k^(0.15)
        Tests the graph against random copies made in the same way. If it beats them, runs Leiden over
        all resolutions and takes the level that scores best. Given k, it is the regularized recipe.
    regularized : unit rows of w₁ … w_(d+1) of I − (D + τI)^(−1/2) A (D + τI)^(−1/2)
        Adds τ to every degree (if that helps) so that dangling nodes cannot take a cluster, runs
        k-means, then moves nodes to the cluster that their edges favor.
    classic : (λ₂w₂, …, λ_(d+1) w_(d+1)) of L = D − A
        Places each node by L’s lowest eigenvectors, each times its eigenvalue, and runs k-means.
    normalized : unit rows of w₁ … w_(d+1) of I − D^(−1/2) A D^(−1/2)
        Runs k-means on each node’s direction from the origin, so its degree does not decide its
        cluster.
    leiden : Q = Σ over clusters of [w(C)/m − γ (vol C / 2m)²]
        Moves nodes and connected pieces while modularity Q rises. It finds clusters in noise too.
    louvain : Q = Σ over clusters of [w(C)/m − γ (vol C / 2m)²]
        Moves nodes and merges clusters while modularity Q rises. A cluster can end up in pieces.
    bisection : φ = cut / min(vol A, vol B)
        Splits the cluster whose best sweep has the lowest conductance, until there are k.
    motif : Wᵢⱼ = Aᵢⱼ × the triangles on edge i–j
        Weighs each edge by the triangles that it lies on, then uses the regularized recipe.
    balanced : min weight between k parts, each of at most (1 + imbalance) · ⌈n/k⌉ nodes
        Divides work among k processors: even loads and little communication. Parts need not be groups.

    Parameters
    ----------
    clustering : 'auto', 'regularized', 'classic', 'normalized', 'leiden', 'louvain', 'bisection',
            'motif', 'balanced'
        Recipe.
    k : int, default None
        Chosen from the evidence if not given. For auto, regularized, classic, normalized, bisection,
        motif.
        2 if not given. For balanced.
    dimensions : int, default None
        Eigenvectors after the first; k − 1 if not given. For auto, regularized, classic, normalized.
    level : int, default None
        Without k: which of the graph’s levels, from 1 for the coarsest. For auto, regularized.
    seed : int, default 0
        Starts the random numbers. For auto, regularized, classic, normalized, leiden, louvain, motif,
        balanced.
    scaled : bool, default True
        Multiplies each vector by its eigenvalue. For classic.
    resolution : float, default 1.0
        Above 1 gives smaller clusters, and below 1 larger ones. For leiden, louvain.
    imbalance : float, default 0.03
        By what share a part may exceed an even split. For balanced.

    Examples
    --------
    >>> ec.assess(ec.cluster(ec.load("football"))).outcome
    'stable'
    """

def centrality(
    graph: Any,
    measure: Literal[
        "closeness",
        "betweenness",
        "eigenvector",
        "degree",
        "harmonic",
        "pagerank",
        "katz",
        "hub",
        "authority",
        "core",
        "clustering",
        "constraint",
    ] = "closeness",
    *,
    scheduler: str | None = None,
    scale: Literal["standard", "textbook", "raw"] = "standard",
    direction: Literal["in", "out"] | None = None,
    samples: int | None = None,
    seed: int = 0,
    damping: float = 0.85,
    source: object = None,
    alpha: float | None = None,
) -> Centrality:
    """Score every node by one of `MEASURES`: exactly, unless `samples` asks for an estimate.

    With `scheduler`, the address of a Dask cluster, the shortest paths are found there.

    Methods
    -------
    closeness : c(i) = 1 / Σⱼ d(i, j)
        A node is central when it is only a short way from all the others.
    betweenness : b(i) = Σⱼₖ σ(i; j, k) / σ(j, k)
        A node is central when many shortest paths between other nodes pass through it.
    eigenvector : Ae = λe
        A node is central when its neighbors are central.
    degree : k(i) = Σⱼ Aᵢⱼ
        A node is central when it has many edges, or strong ones.
    harmonic : h(i) = Σⱼ 1 / d(i, j)
        A node is central when many others are near it; those out of reach add nothing.
    pagerank : p(i) = (1 − d)/n + d Σⱼ p(j) Aⱼᵢ / k(j)
        A node is central when a random walk, which now and then jumps anywhere, visits it often.
    katz : x = αAx + 1
        A node is central when many walks end at it, with long walks counting less.
    hub : h ∝ Aa and a ∝ Aᵀh, with Σ h = 1
        A good hub has arcs to good authorities.
    authority : a ∝ Aᵀh and h ∝ Aa, with Σ a = 1
        A good authority has arcs from good hubs.
    core : core(i) = the largest k with i in the k-core
        The k-core is what is left when nodes with fewer than k edges are removed, again and again.
    clustering : C(i) = triangles at i / (k(k − 1)/2), for k neighbors
        A node scores high when its neighbors are also linked to each other.
    constraint : C(i) = Σⱼ (pᵢⱼ + Σₖ pᵢₖ pₖⱼ)², with pᵢⱼ the share of i’s ties that go to j
        A low score marks a broker: a node with many contacts who are not tied to each other.

    Parameters
    ----------
    measure : 'closeness', 'betweenness', 'eigenvector', 'degree', 'harmonic', 'pagerank', 'katz',
            'hub', 'authority', 'core', 'clustering', 'constraint', default 'closeness'
        Measure.
    scale : 'standard', 'textbook', 'raw', default 'standard'
        Standard matches networkx, textbook matches the lectures, and raw is the formula as written. For
        closeness, betweenness, degree.
    direction : 'in', 'out', default None
        In a directed graph, whether to count what arrives at a node or what leaves it. For closeness,
        eigenvector, degree, harmonic, pagerank, katz, with the default 'in'.
        Count only these arcs. By default both kinds count. For core.
    samples : int, default None
        Estimate from this many random sources instead of all. For closeness, betweenness, harmonic.
    seed : int, default 0
        Starts the random numbers. For closeness, betweenness, harmonic.
    damping : float, default 0.85
        The chance that the walk follows an edge. For pagerank.
    source : node, default None
        The walk jumps back to this node, not to any, and so scores the others by nearness to it. For
        pagerank.
    alpha : float, default None
        The discount per step. It must be below 1/λ; 0.85/λ if left out. For katz.

    Examples
    --------
    >>> import eigencut as ec
    >>> round(float(ec.centrality(ec.load("karate"), "betweenness").values["0"]), 6)
    0.437635
    """

def cluster(
    graph: Any,
    k: int | None = None,
    recipe: Literal[
        "auto", "regularized", "classic", "normalized", "leiden", "louvain", "bisection", "motif", "balanced"
    ] = "auto",
    *,
    dimensions: int | None = None,
    level: int | None = None,
    seed: int = 0,
    scaled: bool = True,
    resolution: float = 1.0,
    imbalance: float = 0.03,
) -> Clustering:
    """Group the nodes: into k clusters, or into as many as the evidence supports.

    The spectral recipes embed each node by d eigenvectors and group the points by k-means (von Luxburg,
    2007). `auto` is `regularized` if k is given. Otherwise k is 1 unless the graph beats random copies, and
    `reason` says how it was chosen. Uses the strengths of the undirected view. Except in `balanced`, no
    cluster spans two components, and isolated nodes and components much smaller than the largest are labeled
    -1, with a note. The default's cost is about linear in the number of edges.

    Methods
    -------
    auto : score = persistence × Q × fit × e^(−overfit) / k^(0.15)
        Tests the graph against random copies made in the same way. If it beats them, runs Leiden over
        all resolutions and takes the level that scores best. Given k, it is the regularized recipe.
    regularized : unit rows of w₁ … w_(d+1) of I − (D + τI)^(−1/2) A (D + τI)^(−1/2)
        Adds τ to every degree (if that helps) so that dangling nodes cannot take a cluster, runs
        k-means, then moves nodes to the cluster that their edges favor.
    classic : (λ₂w₂, …, λ_(d+1) w_(d+1)) of L = D − A
        Places each node by L’s lowest eigenvectors, each times its eigenvalue, and runs k-means.
    normalized : unit rows of w₁ … w_(d+1) of I − D^(−1/2) A D^(−1/2)
        Runs k-means on each node’s direction from the origin, so its degree does not decide its
        cluster.
    leiden : Q = Σ over clusters of [w(C)/m − γ (vol C / 2m)²]
        Moves nodes and connected pieces while modularity Q rises. It finds clusters in noise too.
    louvain : Q = Σ over clusters of [w(C)/m − γ (vol C / 2m)²]
        Moves nodes and merges clusters while modularity Q rises. A cluster can end up in pieces.
    bisection : φ = cut / min(vol A, vol B)
        Splits the cluster whose best sweep has the lowest conductance, until there are k.
    motif : Wᵢⱼ = Aᵢⱼ × the triangles on edge i–j
        Weighs each edge by the triangles that it lies on, then uses the regularized recipe.
    balanced : min weight between k parts, each of at most (1 + imbalance) · ⌈n/k⌉ nodes
        Divides work among k processors: even loads and little communication. Parts need not be groups.

    Parameters
    ----------
    recipe : 'auto', 'regularized', 'classic', 'normalized', 'leiden', 'louvain', 'bisection', 'motif',
            'balanced', default 'auto'
        Recipe.
    k : int, default None
        Chosen from the evidence if not given. For auto, regularized, classic, normalized, bisection,
        motif.
        2 if not given. For balanced.
    dimensions : int, default None
        Eigenvectors after the first; k − 1 if not given. For auto, regularized, classic, normalized.
    level : int, default None
        Without k: which of the graph’s levels, from 1 for the coarsest. For auto, regularized.
    seed : int, default 0
        Starts the random numbers. For auto, regularized, classic, normalized, leiden, louvain, motif,
        balanced.
    scaled : bool, default True
        Multiplies each vector by its eigenvalue. For classic.
    resolution : float, default 1.0
        Above 1 gives smaller clusters, and below 1 larger ones. For leiden, louvain.
    imbalance : float, default 0.03
        By what share a part may exceed an even split. For balanced.

    Examples
    --------
    >>> ec.cluster(ec.load("football")).k
    12
    """

def cluster_levels(graph: Any, seed: int = 0) -> Levels:
    """Up to six distinct clusterings that the graph supports, from coarse to fine.

    They are those that persist longest as Leiden's resolution changes. The default of `cluster` is one of
    them, and the only one if there are no groups. Each is fitted on its own, so a few nodes can change
    their parent between levels. The cost is that of `cluster` without k.

    Parameters
    ----------
    seed : int, default 0
        Starts the random numbers.

    Examples
    --------
    >>> [level.k for level in ec.cluster_levels(ec.load("karate"))]
    [2, 3, 4]
    """

def compare_groups(
    graph: Any,
    column: str | None = None,
    measure: Literal[
        "degree",
        "closeness",
        "betweenness",
        "eigenvector",
        "harmonic",
        "pagerank",
        "katz",
        "hub",
        "authority",
        "core",
        "clustering",
        "constraint",
    ] = "degree",
    *,
    replicates: int = 999,
    seed: int = 0,
    scheduler: str | None = None,
    scale: Literal["standard", "textbook", "raw"] = "standard",
    direction: Literal["in", "out"] | None = None,
    samples: int | None = None,
    damping: float = 0.85,
    source: object = None,
    alpha: float | None = None,
) -> GroupComparison:
    """Test whether a measure differs with a node column, against permutations of the column.

    The statistic is the difference of two groups' means, the F statistic of more, or Spearman's ρ for
    numbers. Nodes without a value or a score are left out. The other arguments are those of `centrality`.

    Methods
    -------
    degree : k(i) = Σⱼ Aᵢⱼ
        A node is central when it has many edges, or strong ones.
    closeness : c(i) = 1 / Σⱼ d(i, j)
        A node is central when it is only a short way from all the others.
    betweenness : b(i) = Σⱼₖ σ(i; j, k) / σ(j, k)
        A node is central when many shortest paths between other nodes pass through it.
    eigenvector : Ae = λe
        A node is central when its neighbors are central.
    harmonic : h(i) = Σⱼ 1 / d(i, j)
        A node is central when many others are near it; those out of reach add nothing.
    pagerank : p(i) = (1 − d)/n + d Σⱼ p(j) Aⱼᵢ / k(j)
        A node is central when a random walk, which now and then jumps anywhere, visits it often.
    katz : x = αAx + 1
        A node is central when many walks end at it, with long walks counting less.
    hub : h ∝ Aa and a ∝ Aᵀh, with Σ h = 1
        A good hub has arcs to good authorities.
    authority : a ∝ Aᵀh and h ∝ Aa, with Σ a = 1
        A good authority has arcs from good hubs.
    core : core(i) = the largest k with i in the k-core
        The k-core is what is left when nodes with fewer than k edges are removed, again and again.
    clustering : C(i) = triangles at i / (k(k − 1)/2), for k neighbors
        A node scores high when its neighbors are also linked to each other.
    constraint : C(i) = Σⱼ (pᵢⱼ + Σₖ pᵢₖ pₖⱼ)², with pᵢⱼ the share of i’s ties that go to j
        A low score marks a broker: a node with many contacts who are not tied to each other.

    Parameters
    ----------
    measure : 'degree', 'closeness', 'betweenness', 'eigenvector', 'harmonic', 'pagerank', 'katz',
            'hub', 'authority', 'core', 'clustering', 'constraint', default 'degree'
        Measure.
    scale : 'standard', 'textbook', 'raw', default 'standard'
        Standard matches networkx, textbook matches the lectures, and raw is the formula as written. For
        degree, closeness, betweenness.
    direction : 'in', 'out', default None
        In a directed graph, whether to count what arrives at a node or what leaves it. For degree,
        closeness, eigenvector, harmonic, pagerank, katz, with the default 'in'.
        Count only these arcs. By default both kinds count. For core.
    samples : int, default None
        Estimate from this many random sources instead of all. For closeness, betweenness, harmonic.
    seed : int, default 0
        Starts the random numbers. For closeness, betweenness, harmonic.
    damping : float, default 0.85
        The chance that the walk follows an edge. For pagerank.
    source : node, default None
        The walk jumps back to this node, not to any, and so scores the others by nearness to it. For
        pagerank.
    alpha : float, default None
        The discount per step. It must be below 1/λ; 0.85/λ if left out. For katz.
    column : column, default None
        By default, the first that can be tested.
    replicates : int, default 999
        How many to draw.

    Examples
    --------
    >>> import eigencut as ec
    >>> ec.compare_groups("karate", "club", scale="raw").values["mean"].round(2).tolist()
    [4.76, 4.41]
    """

def compare_snapshots(
    graph: Any,
    by: str | None = None,
    period: Literal["day", "week", "month", "year"] | None = None,
    measure: Literal[
        "degree",
        "closeness",
        "betweenness",
        "eigenvector",
        "harmonic",
        "pagerank",
        "katz",
        "hub",
        "authority",
        "core",
        "clustering",
        "constraint",
    ] = "degree",
    *,
    scheduler: str | None = None,
    scale: Literal["standard", "textbook", "raw"] = "standard",
    direction: Literal["in", "out"] | None = None,
    samples: int | None = None,
    seed: int = 0,
    damping: float = 0.85,
    source: object = None,
    alpha: float | None = None,
) -> Snapshots:
    """Score the nodes of each snapshot: the rows with one value of the edge column `by`, or in one `period`.

    A snapshot has only the nodes with an edge in it, and its results equal those of its rows loaded alone.
    The other arguments are those of `centrality`. Costs one centrality per snapshot.

    Methods
    -------
    degree : k(i) = Σⱼ Aᵢⱼ
        A node is central when it has many edges, or strong ones.
    closeness : c(i) = 1 / Σⱼ d(i, j)
        A node is central when it is only a short way from all the others.
    betweenness : b(i) = Σⱼₖ σ(i; j, k) / σ(j, k)
        A node is central when many shortest paths between other nodes pass through it.
    eigenvector : Ae = λe
        A node is central when its neighbors are central.
    harmonic : h(i) = Σⱼ 1 / d(i, j)
        A node is central when many others are near it; those out of reach add nothing.
    pagerank : p(i) = (1 − d)/n + d Σⱼ p(j) Aⱼᵢ / k(j)
        A node is central when a random walk, which now and then jumps anywhere, visits it often.
    katz : x = αAx + 1
        A node is central when many walks end at it, with long walks counting less.
    hub : h ∝ Aa and a ∝ Aᵀh, with Σ h = 1
        A good hub has arcs to good authorities.
    authority : a ∝ Aᵀh and h ∝ Aa, with Σ a = 1
        A good authority has arcs from good hubs.
    core : core(i) = the largest k with i in the k-core
        The k-core is what is left when nodes with fewer than k edges are removed, again and again.
    clustering : C(i) = triangles at i / (k(k − 1)/2), for k neighbors
        A node scores high when its neighbors are also linked to each other.
    constraint : C(i) = Σⱼ (pᵢⱼ + Σₖ pᵢₖ pₖⱼ)², with pᵢⱼ the share of i’s ties that go to j
        A low score marks a broker: a node with many contacts who are not tied to each other.

    Parameters
    ----------
    measure : 'degree', 'closeness', 'betweenness', 'eigenvector', 'harmonic', 'pagerank', 'katz',
            'hub', 'authority', 'core', 'clustering', 'constraint', default 'degree'
        Measure.
    scale : 'standard', 'textbook', 'raw', default 'standard'
        Standard matches networkx, textbook matches the lectures, and raw is the formula as written. For
        degree, closeness, betweenness.
    direction : 'in', 'out', default None
        In a directed graph, whether to count what arrives at a node or what leaves it. For degree,
        closeness, eigenvector, harmonic, pagerank, katz, with the default 'in'.
        Count only these arcs. By default both kinds count. For core.
    samples : int, default None
        Estimate from this many random sources instead of all. For closeness, betweenness, harmonic.
    seed : int, default 0
        Starts the random numbers. For closeness, betweenness, harmonic.
    damping : float, default 0.85
        The chance that the walk follows an edge. For pagerank.
    source : node, default None
        The walk jumps back to this node, not to any, and so scores the others by nearness to it. For
        pagerank.
    alpha : float, default None
        The discount per step. It must be below 1/λ; 0.85/λ if left out. For katz.
    by : column, default None
        An edge column. By default, the first that can serve.
    period : 'day', 'week', 'month', 'year', default None
        For a date. By default, the finest with at most 36 snapshots.

    Examples
    --------
    >>> import eigencut as ec
    >>> ec.compare_snapshots(ec.generate("evolving"), by="wave", measure="betweenness").ranks.shape
    (60, 4)
    """

def compare_to_null(
    graph: Any,
    null: Literal["degrees", "uniform"] = "degrees",
    *,
    replicates: int = 199,
    seed: int = 0,
    scheduler: str | None = None,
) -> NullComparison:
    """Clustering, mean distance, degree assortativity and reciprocity, against those of random graphs.

    The statistics are those of `statistics`, which each replicate computes once. One that is undefined has
    no row. The tests are two-sided, and `holm_pvalue` corrects for their number.

    Parameters
    ----------
    null : 'degrees', 'uniform', default 'degrees'
        Rewirings with the same degrees, or G(n, m).
    replicates : int, default 199
        Random graphs.
    seed : int, default 0
        Starts the random numbers.

    Examples
    --------
    >>> import eigencut as ec
    >>> float(ec.compare_to_null("football").pvalue["clustering"])
    0.005
    """

def correlate_graphs(
    graph: Any, other: Any = None, *, replicates: int = 999, seed: int = 0, scheduler: str | None = None
) -> GraphCorrelation:
    """Correlate two adjacency matrices off the diagonal, against permutations of one graph's nodes (QAP).

    Nodes match by id, and only the common ones count. The entries are strengths. The test is two-sided
    (Krackhardt, 1987), and each permutation costs O(n + m).

    Parameters
    ----------
    other : text, default None
        The second graph.
    replicates : int, default 999
        How many to draw.
    seed : int, default 0
        Starts the random numbers.

    Examples
    --------
    >>> import eigencut as ec
    >>> round(ec.correlate_graphs("karate", ec.edit("karate", [["remove_edge", "0", "1"]])).statistic, 3)
    0.993
    """

def correlate_snapshots(
    graph: Any,
    by: str | None = None,
    period: Literal["day", "week", "month", "year"] | None = None,
    first: str | None = None,
    second: str | None = None,
    *,
    replicates: int = 999,
    seed: int = 0,
    scheduler: str | None = None,
) -> GraphCorrelation:
    """`correlate_graphs` for the snapshots named `first` and `second`: by default the first and the last.

    Parameters
    ----------
    by : column, default None
        An edge column. By default, the first that can serve.
    period : 'day', 'week', 'month', 'year', default None
        For a date. By default, the finest with at most 36 snapshots.
    first : text, default None
        First snapshot.
    second : text, default None
        Second snapshot.
    replicates : int, default 999
        How many to draw.
    seed : int, default 0
        Starts the random numbers.

    Examples
    --------
    >>> ec.correlate_snapshots(ec.generate("evolving"), "wave", first="1", second="2").pvalue
    0.001
    """

def cut_profile(graph: Any, seed: int = 0) -> CutProfile:
    """The lowest conductance found for each size of the smaller side (Leskovec and others, 2009).

    The cuts come from Fiedler sweeps, local cuts, Leiden clusters and their unions, an even split, and
    flow improvement of all those. Each value is an upper bound, not an optimum. Works on the largest
    component, with weights as strengths, in time about linear in the edges.

    Parameters
    ----------
    seed : int, default 0
        Starts the random numbers.

    Examples
    --------
    >>> profile = ec.cut_profile(ec.load("karate"))
    >>> profile.cut(5).cut, profile.cut().sizes
    (4.0, (17, 17))
    """

def edge_centrality(
    graph: Any,
    measure: Literal["betweenness"] = "betweenness",
    *,
    scheduler: str | None = None,
    scale: Literal["standard", "textbook", "raw"] = "standard",
    samples: int | None = None,
    seed: int = 0,
) -> EdgeCentrality:
    """Score every edge: exactly, unless `samples` asks for an estimate.

    Methods
    -------
    betweenness : b(e) = Σⱼₖ σ(e; j, k) / σ(j, k)
        An edge is central when many shortest paths run along it, as they do on a bridge between groups.

    Parameters
    ----------
    measure : 'betweenness', default 'betweenness'
        Measure.
    scale : 'standard', 'textbook', 'raw', default 'standard'
        Standard matches networkx, textbook matches the lectures, and raw is the formula as written.
    samples : int, default None
        Estimate from this many random sources instead of all.
    seed : int, default 0
        Starts the random numbers.

    Examples
    --------
    >>> import eigencut as ec
    >>> round(float(ec.edge_centrality(ec.load("karate"), "betweenness").values["0", "31"]), 6)
    0.12726
    """

def explain(
    graph: Any,
    measure: Literal[
        "closeness",
        "betweenness",
        "eigenvector",
        "degree",
        "harmonic",
        "pagerank",
        "katz",
        "hub",
        "authority",
        "core",
        "clustering",
        "constraint",
    ],
    node: object,
    *,
    scale: Literal["standard", "textbook", "raw"] = "standard",
    direction: Literal["in", "out"] | None = None,
    samples: int | None = None,
    seed: int = 0,
    damping: float = 0.85,
    source: object = None,
    alpha: float | None = None,
) -> Explanation:
    """Explain the score of the node with this id, given the same parameters as `centrality`.

    Methods
    -------
    closeness : c(i) = 1 / Σⱼ d(i, j)
        A node is central when it is only a short way from all the others.
    betweenness : b(i) = Σⱼₖ σ(i; j, k) / σ(j, k)
        A node is central when many shortest paths between other nodes pass through it.
    eigenvector : Ae = λe
        A node is central when its neighbors are central.
    degree : k(i) = Σⱼ Aᵢⱼ
        A node is central when it has many edges, or strong ones.
    harmonic : h(i) = Σⱼ 1 / d(i, j)
        A node is central when many others are near it; those out of reach add nothing.
    pagerank : p(i) = (1 − d)/n + d Σⱼ p(j) Aⱼᵢ / k(j)
        A node is central when a random walk, which now and then jumps anywhere, visits it often.
    katz : x = αAx + 1
        A node is central when many walks end at it, with long walks counting less.
    hub : h ∝ Aa and a ∝ Aᵀh, with Σ h = 1
        A good hub has arcs to good authorities.
    authority : a ∝ Aᵀh and h ∝ Aa, with Σ a = 1
        A good authority has arcs from good hubs.
    core : core(i) = the largest k with i in the k-core
        The k-core is what is left when nodes with fewer than k edges are removed, again and again.
    clustering : C(i) = triangles at i / (k(k − 1)/2), for k neighbors
        A node scores high when its neighbors are also linked to each other.
    constraint : C(i) = Σⱼ (pᵢⱼ + Σₖ pᵢₖ pₖⱼ)², with pᵢⱼ the share of i’s ties that go to j
        A low score marks a broker: a node with many contacts who are not tied to each other.

    Parameters
    ----------
    measure : 'closeness', 'betweenness', 'eigenvector', 'degree', 'harmonic', 'pagerank', 'katz',
            'hub', 'authority', 'core', 'clustering', 'constraint'
        Measure.
    scale : 'standard', 'textbook', 'raw', default 'standard'
        Standard matches networkx, textbook matches the lectures, and raw is the formula as written. For
        closeness, betweenness, degree.
    direction : 'in', 'out', default None
        In a directed graph, whether to count what arrives at a node or what leaves it. For closeness,
        eigenvector, degree, harmonic, pagerank, katz, with the default 'in'.
        Count only these arcs. By default both kinds count. For core.
    samples : int, default None
        Estimate from this many random sources instead of all. For closeness, betweenness, harmonic.
    seed : int, default 0
        Starts the random numbers. For closeness, betweenness, harmonic.
    damping : float, default 0.85
        The chance that the walk follows an edge. For pagerank.
    source : node, default None
        The walk jumps back to this node, not to any, and so scores the others by nearness to it. For
        pagerank.
    alpha : float, default None
        The discount per step. It must be below 1/λ; 0.85/λ if left out. For katz.
    node : node
        The node whose score is worked out.

    Examples
    --------
    >>> import eigencut as ec
    >>> ec.explain(ec.load("karate"), "closeness", "0").working
    '33 / (16·1 + 9·2 + 8·3) = 33 / 58 = 0.569'
    """

def explain_edge(
    graph: Any,
    measure: Literal["betweenness"],
    source: object,
    target: object,
    *,
    scale: Literal["standard", "textbook", "raw"] = "standard",
    samples: int | None = None,
    seed: int = 0,
) -> Explanation:
    """Explain the score of the edge between two nodes, given the same parameters as `edge_centrality`.

    Methods
    -------
    betweenness : b(e) = Σⱼₖ σ(e; j, k) / σ(j, k)
        An edge is central when many shortest paths run along it, as they do on a bridge between groups.

    Parameters
    ----------
    measure : 'betweenness'
        Measure.
    scale : 'standard', 'textbook', 'raw', default 'standard'
        Standard matches networkx, textbook matches the lectures, and raw is the formula as written.
    samples : int, default None
        Estimate from this many random sources instead of all.
    seed : int, default 0
        Starts the random numbers.
    source : node
        One end of the edge, or the tail of the arc.
    target : node
        Its other end.

    Examples
    --------
    >>> import eigencut as ec
    >>> ec.explain_edge(ec.load("six"), "betweenness", "3", "4", scale="raw").total
    4.5
    """

def find_shortest_paths(graph: Any, source: object, target: object) -> ShortestPaths:
    """The distance from `source` to `target`, the exact number of shortest paths, and one of them.

    Paths follow arcs forward. An edge's length is its distance, or 1 / its strength, and lengths that differ
    only by rounding tie, as for betweenness. Costs one breadth-first or Dijkstra search.

    Parameters
    ----------
    source : node
        The node where the paths start.
    target : node
        The node where they end.

    Examples
    --------
    >>> import eigencut as ec
    >>> paths = ec.find_shortest_paths(ec.load("karate"), "16", "26")
    >>> paths.length, paths.path_count
    (5.0, 8)
    """

def generate(
    name: Literal[
        "path",
        "cycle",
        "grid",
        "erdos_renyi",
        "watts_strogatz",
        "barabasi_albert",
        "barbell",
        "planted",
        "evolving",
        "halves",
        "moons",
        "rings",
        "blobs",
    ],
    *,
    size: int | None = None,
    rows: int = 6,
    columns: int = 9,
    probability: float = 0.06,
    graph_seed: int = 0,
    neighbors: int | None = None,
    rewiring: float = 0.1,
    attachments: int = 2,
    bridges: int | None = None,
    groups: int | None = None,
    inside: float | None = None,
    between: float | None = None,
    degree: int = 4,
    noise: float | None = None,
) -> Graph:
    """Make a lattice, a standard random graph, or a graph with planted groups, by its name.

    Nodes are numbered from 0. A graph with true groups carries them in the column `group`.

    Methods
    -------
    path : λ₂ = 2 − 2 cos(π/n)
        Nodes in a row. The eigenvectors are the shapes of a vibrating string, and w₂ is the slowest.
    cycle : λ₂ = λ₃ = 2 − 2 cos(2π/n)
        A ring. No place to cut is better than another, so λ₂ is double and w₂ is not unique.
    grid : λ₂ = 2 − 2 cos(π/longer side)
        A street plan. w₂ runs along the longer side, so its sign cuts across the shorter one.
    erdos_renyi : P(edge) = p for every pair
        Edges by coin flips, with no groups and no hubs. A giant component appears at p = 1/n.
    watts_strogatz : a ring lattice, with each edge rewired with probability p
        A small world: a few shortcuts make every path short, while neighbors still know each other.
    barabasi_albert : P(a new node joins i) ∝ degree of i
        New nodes prefer well-connected ones, so hubs grow and the degrees follow a power law.
    barbell : α = bridges / size
        Two cliques and a few bridges: the plainest bottleneck there is.
    planted : P(edge) = inside within a group, between across groups
        Groups hidden in random edges. Bring the two probabilities together and watch the groups fade.
    evolving : AB, C, D → AB, C, D → A, B, C, D → A, B, CD
        Four waves of a planted partition: A and B split in wave 3, and C and D merge in wave 4.
    halves : A·1 = d·1
        Every node has d neighbors. Apart, the halves give A the eigenvalue d twice; bridges split it.
    moons : w = exp(−d² / σᵢσⱼ)
        Points on two interlocking arcs. No straight line parts them, but their neighbor graph does.
    rings : w = exp(−d² / σᵢσⱼ)
        Points on circles around one center, where k-means can only cut slices.
    blobs : w = exp(−d² / σᵢσⱼ)
        Round clouds of points: the case that plain k-means was made for.

    Parameters
    ----------
    name : 'path', 'cycle', 'grid', 'erdos_renyi', 'watts_strogatz', 'barabasi_albert', 'barbell',
            'planted', 'evolving', 'halves', 'moons', 'rings', 'blobs'
        Generated graph.
    size : int, default None
        Nodes. For path, with the default 20.
        Nodes. For cycle, with the default 20.
        Nodes. For erdos_renyi, watts_strogatz, barabasi_albert, with the default 100.
        Nodes per clique. For barbell, with the default 10.
        Nodes per group. For planted, with the default 25.
        Nodes per group. For evolving, with the default 15.
        Nodes per half. For halves, with the default 20.
        Points per group. For moons, with the default 100.
        Points per group. For rings, with the default 150.
        Points per group. For blobs, with the default 70.
    rows : int, default 6
        Rows. For grid.
    columns : int, default 9
        Columns. For grid.
    probability : float, default 0.06
        For each pair of nodes. For erdos_renyi.
    graph_seed : int, default 0
        Another seed draws another graph. For erdos_renyi, watts_strogatz, barabasi_albert, planted,
        evolving, halves, moons, rings, blobs.
    neighbors : int, default None
        Half of them on each side. For watts_strogatz, with the default 4.
        Each point is joined to this many. For moons, rings, blobs, with the default 10.
    rewiring : float, default 0.1
        For each edge of the ring. For watts_strogatz.
    attachments : int, default 2
        Edges per new node. For barabasi_albert.
    bridges : int, default None
        Edges between the cliques. For barbell, with the default 1.
        Edges between the halves. They come in pairs. For halves, with the default 2.
    groups : int, default None
        Groups. For planted, with the default 4.
        Rings. For rings, with the default 2.
        Blobs. For blobs, with the default 3.
    inside : float, default None
        For each pair of nodes in one group. For planted, with the default 0.3.
        In each wave. For evolving, with the default 0.45.
    between : float, default None
        For each pair of nodes in different groups. For planted, with the default 0.02.
        In each wave. For evolving, with the default 0.012.
    degree : int, default 4
        Degree d. For halves.
    noise : float, default None
        The standard deviation of the jitter. For moons, with the default 0.08.
        The standard deviation of the jitter. For rings, with the default 0.06.
        The standard deviation of the jitter. For blobs, with the default 0.18.

    Examples
    --------
    >>> generate("grid", rows=3, columns=4).edge_count
    17
    """

def layout(
    graph: Any,
    layout: Literal["spring", "clustered", "file", "spectral", "circular", "line"] | None = None,
    *,
    seed: int = 0,
    x_column: str | None = None,
    y_column: str | None = None,
) -> Layout:
    """Give every node a position: by default the file's, or else by forces.

    Large graphs with short paths get `clustered`, and the others `spring`.
    Direction plays no part. Components are packed side by side, the largest first. Weights that
    cannot be used are ignored with a note, so that such a graph can still be looked at.

    Methods
    -------
    spring : edges pull, nodes push
        Edges draw their ends together while all nodes keep each other away, so close-knit groups
        gather.
    clustered : t-SNE on the edges
        Keeps each node beside its neighbors and lets groups come apart. The gaps' widths mean little.
    file : (x, y) = two node columns
        Nodes stand where the file puts them, or at their values in any two numeric columns.
    spectral : (x, y) = (w₂, w₃)
        Each axis in turn makes the edges as short as it can, by an eigenvector of the Laplacian.
    circular : angle of node i = 2πi/n
        Nodes stand around a circle in file order, whatever their edges.
    line : x = w₂
        The Fiedler vector is the spring layout in one dimension: it makes Σ w(xᵢ − xⱼ)² smallest. Nodes
        are stacked only to keep them in sight.

    Parameters
    ----------
    layout : 'spring', 'clustered', 'file', 'spectral', 'circular', 'line', default None
        Layout.
    seed : int, default 0
        Starts the random numbers. For spring, clustered.
    x_column : column, default None
        The node column for x, if not x or longitude. For file.
    y_column : column, default None
        The node column for y, if not y or latitude. For file.

    Examples
    --------
    >>> ec.layout(ec.load("six"), "circular").values.loc["1"].round(3).abs().tolist()
    [0.0, 1.0]
    """

def load(
    source: Any,
    nodes: Any = None,
    *,
    limits: Limits = ...,
    weights: Literal["strength", "distance", "ignore"] | None = None,
    directed: bool | None = None,
    repeats: Literal["once", "count"] | None = None,
    source_column: str | None = None,
    target_column: str | None = None,
    weight_column: str | None = None,
    roles: str | None = None,
    categories: str | None = None,
    missing: str | None = None,
    missing_endpoints: str | None = None,
    swap: bool | None = None,
    header: bool | None = None,
    row_labels: bool | None = None,
    title_rows: int | None = None,
    subheader_rows: int | None = None,
    footer_rows: int | None = None,
    list_separator: Literal["none", "semicolon", "bar", "comma"] | None = None,
    dates: Literal["day_first", "month_first"] | None = None,
    encoding: Literal[
        "utf-8",
        "cp1252",
        "utf-16",
        "utf-16-le",
        "utf-16-be",
        "utf-32",
        "iso8859-1",
        "iso8859-2",
        "iso8859-15",
        "mac-roman",
        "cp437",
        "cp850",
        "cp1250",
        "cp1251",
        "cp1253",
        "cp1254",
        "cp1255",
        "cp1256",
        "cp1257",
        "koi8-r",
        "gb18030",
        "gbk",
        "big5",
        "cp932",
        "shift_jis",
        "euc_jp",
        "cp949",
        "euc_kr",
    ]
    | None = None,
    separator: Literal["tab", "semicolon", "comma", "bar", "space"] | None = None,
    decimal: Literal["point", "comma"] | None = None,
    shape: Literal["edges", "matrix", "adjacency", "nominations", "points"] | None = None,
    matrix_kind: Literal["adjacency", "distance", "similarity", "correlation"] | None = None,
    comments: bool | None = None,
    format: Literal[
        "table", "gml", "graphml", "gexf", "pajek", "mtx", "json", "dot", "dl", "sif", "metis", "typed"
    ]
    | None = None,
    sheet: str | None = None,
    formulas: Literal["refuse", "empty"] | None = None,
    spellings: Literal["keep", "merge"] | None = None,
    blank_sources: Literal["skip", "repeat"] | None = None,
    unmatched: Literal["keep", "drop"] | None = None,
    key_column: str | None = None,
    neighbors: int | None = None,
    metric: Literal["euclidean", "manhattan", "cosine", "correlation"] | None = None,
    scaling: Literal["range", "standard", "none"] | None = None,
    missing_measurements: Literal["median", "drop"] | None = None,
    threshold: float | None = None,
    negative: Literal["keep", "drop", "absolute"] | None = None,
    two_mode: bool | None = None,
    project: str | None = None,
    image_size: int | None = None,
    projection: Literal["count", "newman", "jaccard", "cosine"] | None = None,
) -> Graph:
    """A graph from a name, a path, a networkx or igraph graph, a matrix, a data frame or a list of pairs.

    `nodes` is a table of node columns, as a path or a DataFrame. The options are those of `IMPORT_OPTIONS`,
    such as `weights="distance"`, `directed=True` or `weight_column="km"`; each defaults to what the file
    says. The graph's `report` accounts for every row and lists what was assumed. What could make a
    result wrong is also emitted as an `EigencutWarning`.

    Parameters
    ----------
    weights : 'strength', 'distance', 'ignore', default None
        A strong edge is short; a distant one is weak.
    directed : bool, default None
        Each edge runs from its source to its target.
    repeats : 'once', 'count', default None
        Count each once, or take the number of repeats as its strength.
    source_column : column, default None
        Its name, or its number from 1.
    target_column : column, default None
        Its name, or its number from 1.
    weight_column : column, default None
        Its name, its number from 1, or none.
    roles : text, default None
        Such as friend:nomination,3:ignore. The roles are source, target, weight, nomination, edge,
        node, measurement, ignore.
    categories : text, default None
        Columns that hold groups, with commas between.
    missing : text, default None
        Cells that mean no value, such as NA,99, or none.
    missing_endpoints : text, default None
        Like the missing-value codes, but only among the sources and targets.
    swap : bool, default None
        The second file holds the edges, and the first the nodes.
    header : bool, default None
        The first row names the columns.
    row_labels : bool, default None
        The first column of a matrix names its rows.
    title_rows : int, default None
        The number of rows to pass over at the top.
    subheader_rows : int, default None
        The number of rows to pass over under the header, such as units.
    footer_rows : int, default None
        The number of rows to pass over at the end.
    list_separator : 'none', 'semicolon', 'bar', 'comma', default None
        What stands between them.
    dates : 'day_first', 'month_first', default None
        Whether 01/02/2024 is in February or January.
    encoding : 'utf-8', 'cp1252', 'utf-16', 'utf-16-le', 'utf-16-be', 'utf-32', 'iso8859-1',
            'iso8859-2', 'iso8859-15', 'mac-roman', 'cp437', 'cp850', 'cp1250', 'cp1251', 'cp1253',
            'cp1254', 'cp1255', 'cp1256', 'cp1257', 'koi8-r', 'gb18030', 'gbk', 'big5', 'cp932',
            'shift_jis', 'euc_jp', 'cp949', 'euc_kr', default None
        Change it if accents look wrong.
    separator : 'tab', 'semicolon', 'comma', 'bar', 'space', default None
        What stands between two cells.
    decimal : 'point', 'comma', default None
        1.5 or 1,5.
    shape : 'edges', 'matrix', 'adjacency', 'nominations', 'points', default None
        What a row is: an edge, a row of a matrix, a node and its neighbors or its choices, or a point.
    matrix_kind : 'adjacency', 'distance', 'similarity', 'correlation', default None
        What its cells measure.
    comments : bool, default None
        Turn it off if names start with # or %.
    format : 'table', 'gml', 'graphml', 'gexf', 'pajek', 'mtx', 'json', 'dot', 'dl', 'sif', 'metis',
            'typed', default None
        Change it if the file was taken for another kind.
    sheet : text, default None
        The one with the edges, in a workbook or an archive.
    formulas : 'refuse', 'empty', default None
        Refuse such a workbook, or read them as empty cells.
    spellings : 'keep', 'merge', default None
        Keep Rome and ROME apart, or merge names that differ only in letter case or spaces.
    blank_sources : 'skip', 'repeat', default None
        Skip them, or repeat the source above, as a pivot table means it.
    unmatched : 'keep', 'drop', default None
        Keep them as isolated nodes, or leave them out.
    key_column : column, default None
        The node table's column that holds the nodes' ids or labels.
    neighbors : int, default None
        Join each node to this many.
    metric : 'euclidean', 'manhattan', 'cosine', 'correlation', default None
        How two rows are compared.
    scaling : 'range', 'standard', 'none', default None
        Divide each column by its range, by its standard deviation, or not at all.
    missing_measurements : 'median', 'drop', default None
        Fill each with its column's median, or drop its row.
    threshold : float, default None
        Keep strengths of at least this, or distances of at most this.
    negative : 'keep', 'drop', 'absolute', default None
        Keep them, drop their edges, or take their absolute value.
    two_mode : bool, default None
        Sources and targets are different kinds of thing, such as people and events.
    project : text, default None
        One kind of node, by its name or as 1 or 2. Two of them are joined if they share a neighbor.
    image_size : int, default None
        An image is scaled down to this many pixels on its longer side.
    projection : 'count', 'newman', 'jaccard', 'cosine', default None
        The count of shared neighbors, or that count normalized.

    Examples
    --------
    >>> load("karate")
    <Graph 'karate': 34 nodes · 78 edges · weights ignored>
    """

def louvain(graph: Any, seed: int = 0, resolution: float = 1.0) -> Clustering:
    """Raise modularity by moving nodes and merging clusters, in turns (Blondel and others, 2008).

    Chooses its own k. Uses the strengths of the undirected view, and labels isolated nodes -1.
    The cost is about linear in the number of edges.

    Parameters
    ----------
    seed : int, default 0
        Starts the random numbers.
    resolution : float, default 1.0
        Above 1 gives smaller clusters, and below 1 larger ones.

    Examples
    --------
    >>> ec.louvain(ec.load("karate")).k
    4
    """

def measure_homophily(
    graph: Any,
    column: str | None = None,
    *,
    replicates: int = 999,
    seed: int = 0,
    scheduler: str | None = None,
) -> Homophily:
    """The assortativity of a node column (Newman, 2003), against permutations of the column.

    It equals networkx's attribute or numeric assortativity: weights are ignored, arcs keep their direction,
    and nodes without a value are left out. The test is two-sided, and each permutation costs O(n + m).

    Parameters
    ----------
    column : column, default None
        By default, the first that can be tested.
    replicates : int, default 999
        How many to draw.
    seed : int, default 0
        Starts the random numbers.

    Examples
    --------
    >>> import eigencut as ec
    >>> result = ec.measure_homophily("karate", "club")
    >>> round(result.statistic, 3), result.pvalue
    (0.718, 0.001)
    """

def partition(
    graph: Any,
    rule: Literal[
        "sign", "median", "ratio", "gap", "conductance", "balanced", "local", "st", "mincut", "exact"
    ] = "sign",
    *,
    matrix: Literal["laplacian", "normalized", "regularized"] | None = None,
    imbalance: float = 0.03,
    seed: int = 0,
    source: object = None,
    target: object = None,
    objective: Literal["ratio", "conductance"] = "ratio",
    time_limit: float = 10.0,
) -> Partition:
    """Cut a graph in two by one of `RULES`.

    Weights count as strengths. Only `st` follows direction. The Fiedler rules and `exact` cut the largest
    component and label the other nodes -1. Side 0 holds the source, or else the first node.

    Methods
    -------
    sign : A = {i : w₂(i) ≤ 0}
        Nodes with a positive entry in the Fiedler vector go to one side, and the rest to the other.
    median : A = {i : w₂(i) ≤ median of w₂}
        Splits the sorted Fiedler vector in the middle, into halves of equal size.
    ratio : α = cut(A, B) / min(|A|, |B|)
        Tries every threshold on the Fiedler vector, and keeps the one that cuts least per node split
        off.
    gap : max over k of w₂(k + 1) − w₂(k), with w₂ sorted
        Splits the sorted Fiedler vector where it makes its largest jump.
    conductance : φ = cut(A, B) / min(vol A, vol B)
        Tries every threshold, and keeps the one where the least share of a side's links leads out of
        it.
    balanced : min cut(A, B) with |A|, |B| ≤ (1 + imbalance) · ⌈n/2⌉
        The cheapest even split that a multilevel search finds, improved by single moves and by flows.
    local : A = {i : p_(s)(i) / d(i) ≥ t}
        Adds nodes by their PageRank p from s over their degree, up to the first clear minimum of φ.
    st : min cut(A, B) with s ∈ A and t ∈ B
        The cheapest way to separate two chosen nodes, which costs as much as can flow between them.
    mincut : min cut(A, B) over all splits
        The cheapest cut of all, which tends to snip off a single node.
    exact : min α(A, B) or min φ(A, B) over all splits
        The best balanced cut of all, which the Fiedler rules approximate but cannot promise.

    Parameters
    ----------
    rule : 'sign', 'median', 'ratio', 'gap', 'conductance', 'balanced', 'local', 'st', 'mincut',
            'exact', default 'sign'
        Rule.
    matrix : 'laplacian', 'normalized', 'regularized', default None
        The matrix whose second eigenvector orders the nodes. For sign, median, ratio, gap, with the
        default 'laplacian'.
        The matrix whose second eigenvector orders the nodes. For conductance, with the default
        'normalized'.
    imbalance : float, default 0.03
        By what share a part may exceed an even split. For balanced.
    seed : int, default 0
        Starts the random numbers. For balanced.
    source : node, default None
        The node to start from. The best-connected if not given. For local.
        The node s. A best-connected one if not given. For st.
    target : node, default None
        The node t. A best-connected one if not given. For st.
    objective : 'ratio', 'conductance', default 'ratio'
        The score to minimize. For exact.
    time_limit : float, default 10.0
        Seconds until the search settles for the best cut found. For exact.

    Examples
    --------
    >>> import eigencut as ec
    >>> cut = ec.partition(ec.load("karate"), "balanced")
    >>> cut.sizes, cut.cut
    ((17, 17), 10.0)
    """

def rank_homophily(
    graph: Any, *, replicates: int = 999, seed: int = 0, scheduler: str | None = None
) -> HomophilyRanking:
    """`measure_homophily` for every node column that can be tested, with Holm's correction.

    Parameters
    ----------
    replicates : int, default 999
        How many to draw.
    seed : int, default 0
        Starts the random numbers.

    Examples
    --------
    >>> ec.rank_homophily(ec.generate("evolving")).values.index.tolist()
    ['group', 'coin']
    """

def resample_ranks(
    graph: Any,
    measure: Literal[
        "closeness",
        "betweenness",
        "eigenvector",
        "degree",
        "harmonic",
        "pagerank",
        "katz",
        "hub",
        "authority",
        "core",
        "clustering",
        "constraint",
    ] = "closeness",
    *,
    fraction: float = 0.1,
    replicates: int = 100,
    seed: int = 0,
    scheduler: str | None = None,
    scale: Literal["standard", "textbook", "raw"] = "standard",
    direction: Literal["in", "out"] | None = None,
    samples: int | None = None,
    damping: float = 0.85,
    source: object = None,
    alpha: float | None = None,
) -> RankIntervals:
    """The 5th to 95th percentile of each node's rank, when a `fraction` of the edges is dropped at random.

    This shows sensitivity to missing edges, and is no confidence interval. Ties share their best rank.
    The other arguments are those of `centrality`, which each replicate computes once.

    Methods
    -------
    closeness : c(i) = 1 / Σⱼ d(i, j)
        A node is central when it is only a short way from all the others.
    betweenness : b(i) = Σⱼₖ σ(i; j, k) / σ(j, k)
        A node is central when many shortest paths between other nodes pass through it.
    eigenvector : Ae = λe
        A node is central when its neighbors are central.
    degree : k(i) = Σⱼ Aᵢⱼ
        A node is central when it has many edges, or strong ones.
    harmonic : h(i) = Σⱼ 1 / d(i, j)
        A node is central when many others are near it; those out of reach add nothing.
    pagerank : p(i) = (1 − d)/n + d Σⱼ p(j) Aⱼᵢ / k(j)
        A node is central when a random walk, which now and then jumps anywhere, visits it often.
    katz : x = αAx + 1
        A node is central when many walks end at it, with long walks counting less.
    hub : h ∝ Aa and a ∝ Aᵀh, with Σ h = 1
        A good hub has arcs to good authorities.
    authority : a ∝ Aᵀh and h ∝ Aa, with Σ a = 1
        A good authority has arcs from good hubs.
    core : core(i) = the largest k with i in the k-core
        The k-core is what is left when nodes with fewer than k edges are removed, again and again.
    clustering : C(i) = triangles at i / (k(k − 1)/2), for k neighbors
        A node scores high when its neighbors are also linked to each other.
    constraint : C(i) = Σⱼ (pᵢⱼ + Σₖ pᵢₖ pₖⱼ)², with pᵢⱼ the share of i’s ties that go to j
        A low score marks a broker: a node with many contacts who are not tied to each other.

    Parameters
    ----------
    measure : 'closeness', 'betweenness', 'eigenvector', 'degree', 'harmonic', 'pagerank', 'katz',
            'hub', 'authority', 'core', 'clustering', 'constraint', default 'closeness'
        Measure.
    scale : 'standard', 'textbook', 'raw', default 'standard'
        Standard matches networkx, textbook matches the lectures, and raw is the formula as written. For
        closeness, betweenness, degree.
    direction : 'in', 'out', default None
        In a directed graph, whether to count what arrives at a node or what leaves it. For closeness,
        eigenvector, degree, harmonic, pagerank, katz, with the default 'in'.
        Count only these arcs. By default both kinds count. For core.
    samples : int, default None
        Estimate from this many random sources instead of all. For closeness, betweenness, harmonic.
    seed : int, default 0
        Starts the random numbers. For closeness, betweenness, harmonic.
    damping : float, default 0.85
        The chance that the walk follows an edge. For pagerank.
    source : node, default None
        The walk jumps back to this node, not to any, and so scores the others by nearness to it. For
        pagerank.
    alpha : float, default None
        The discount per step. It must be below 1/λ; 0.85/λ if left out. For katz.
    fraction : float, default 0.1
        Fraction of edges dropped.
    replicates : int, default 100
        Replicates.

    Examples
    --------
    >>> import eigencut as ec
    >>> ec.resample_ranks("karate", "betweenness").values.loc["0"].tolist()
    [1.0, 1.0, 1.0]
    """

def simulate_removal(
    graph: Any,
    measure: Literal[
        "closeness",
        "betweenness",
        "eigenvector",
        "degree",
        "harmonic",
        "pagerank",
        "katz",
        "hub",
        "authority",
        "core",
        "clustering",
        "constraint",
    ] = "closeness",
    *,
    seed: int = 0,
    scale: Literal["standard", "textbook", "raw"] = "standard",
    direction: Literal["in", "out"] | None = None,
    samples: int | None = None,
    damping: float = 0.85,
    source: object = None,
    alpha: float | None = None,
) -> RemovalCurve:
    """Remove the nodes in the order of a measure, and in random orders (Albert, Jeong and Barabási, 2000).

    The nodes are ranked once, on the whole graph, with ties in file order. Components ignore direction.
    The random curve of the weight is the exact expectation. That of the largest component is the mean of
    200 orders on a small graph, down to 4 on a large one. Each costs O(n + m).

    Methods
    -------
    closeness : c(i) = 1 / Σⱼ d(i, j)
        A node is central when it is only a short way from all the others.
    betweenness : b(i) = Σⱼₖ σ(i; j, k) / σ(j, k)
        A node is central when many shortest paths between other nodes pass through it.
    eigenvector : Ae = λe
        A node is central when its neighbors are central.
    degree : k(i) = Σⱼ Aᵢⱼ
        A node is central when it has many edges, or strong ones.
    harmonic : h(i) = Σⱼ 1 / d(i, j)
        A node is central when many others are near it; those out of reach add nothing.
    pagerank : p(i) = (1 − d)/n + d Σⱼ p(j) Aⱼᵢ / k(j)
        A node is central when a random walk, which now and then jumps anywhere, visits it often.
    katz : x = αAx + 1
        A node is central when many walks end at it, with long walks counting less.
    hub : h ∝ Aa and a ∝ Aᵀh, with Σ h = 1
        A good hub has arcs to good authorities.
    authority : a ∝ Aᵀh and h ∝ Aa, with Σ a = 1
        A good authority has arcs from good hubs.
    core : core(i) = the largest k with i in the k-core
        The k-core is what is left when nodes with fewer than k edges are removed, again and again.
    clustering : C(i) = triangles at i / (k(k − 1)/2), for k neighbors
        A node scores high when its neighbors are also linked to each other.
    constraint : C(i) = Σⱼ (pᵢⱼ + Σₖ pᵢₖ pₖⱼ)², with pᵢⱼ the share of i’s ties that go to j
        A low score marks a broker: a node with many contacts who are not tied to each other.

    Parameters
    ----------
    measure : 'closeness', 'betweenness', 'eigenvector', 'degree', 'harmonic', 'pagerank', 'katz',
            'hub', 'authority', 'core', 'clustering', 'constraint', default 'closeness'
        Measure.
    scale : 'standard', 'textbook', 'raw', default 'standard'
        Standard matches networkx, textbook matches the lectures, and raw is the formula as written. For
        closeness, betweenness, degree.
    direction : 'in', 'out', default None
        In a directed graph, whether to count what arrives at a node or what leaves it. For closeness,
        eigenvector, degree, harmonic, pagerank, katz, with the default 'in'.
        Count only these arcs. By default both kinds count. For core.
    samples : int, default None
        Estimate from this many random sources instead of all. For closeness, betweenness, harmonic.
    seed : int, default 0
        Starts the random numbers. For closeness, betweenness, harmonic.
    damping : float, default 0.85
        The chance that the walk follows an edge. For pagerank.
    source : node, default None
        The walk jumps back to this node, not to any, and so scores the others by nearness to it. For
        pagerank.
    alpha : float, default None
        The discount per step. It must be below 1/λ; 0.85/λ if left out. For katz.

    Examples
    --------
    >>> import eigencut as ec
    >>> curve = ec.simulate_removal(ec.load("karate"), "betweenness")
    >>> curve.values.loc[1].round(3).tolist()
    [0.794, 0.795]
    """

def spectrum(
    graph: Any,
    count: int = 16,
    matrix: Literal["laplacian", "normalized", "regularized", "adjacency"] = "laplacian",
) -> Spectrum:
    """The `count` smallest eigenvalues of a Laplacian, or the largest of A, with their eigenvectors.

    Uses the strengths of the undirected view. Components are solved one by one, so each vector lies on one
    component. A vector's first clearly non-zero entry is negative. Every pair's residual is checked.

    Methods
    -------
    laplacian : L = D − A
        Each eigenvalue is how much its vector stretches the edges, so small ones point to cheap cuts.
    normalized : I − D^(−1/2) A D^(−1/2)
        Weighs each node by its degree, so eigenvalues lie from 0 to 2 and small ones mean low
        conductance.
    regularized : I − (D + τI)^(−1/2) A (D + τI)^(−1/2)
        Adds τ, a quarter of the mean degree, to every degree, so dangling nodes count for less.
    adjacency : (Ax)ᵢ = Σⱼ Aᵢⱼ xⱼ
        Sums a vector over each node’s neighbors, so the largest eigenvalues belong to dense groups.

    Parameters
    ----------
    matrix : 'laplacian', 'normalized', 'regularized', 'adjacency', default 'laplacian'
        Matrix.
    count : int, default 16
        How many to compute.

    Examples
    --------
    >>> ec.spectrum(ec.load("six"), 6).values.round(6).tolist()
    [0.0, 1.0, 3.0, 3.0, 4.0, 5.0]
    """

def statistics(graph: Any, exact: bool = False) -> Statistics:
    """The diameter, mean distance, mean clustering coefficient, degree assortativity and reciprocity.

    A directed graph also gets the count of its strong components, and the size of the largest.

    Weights are ignored, and distances are over the ordered pairs that a path joins. Where those would take
    more than a second or two they are estimated from random sources, unless `exact`.

    Parameters
    ----------
    exact : bool, default False
        Find every distance, however long that takes.

    Examples
    --------
    >>> import eigencut as ec
    >>> result = ec.statistics(ec.load("karate"))
    >>> result.diameter, round(result.mean_distance, 3), round(result.assortativity, 3)
    (5, 2.408, -0.476)
    """

def summarize_snapshots(
    graph: Any,
    by: str | None = None,
    period: Literal["day", "week", "month", "year"] | None = None,
    *,
    scheduler: str | None = None,
) -> SnapshotSummary:
    """The counts and `statistics` of each snapshot, and the overlap of its edges with the previous one's.

    Parameters
    ----------
    by : column, default None
        An edge column. By default, the first that can serve.
    period : 'day', 'week', 'month', 'year', default None
        For a date. By default, the finest with at most 36 snapshots.

    Examples
    --------
    >>> ec.summarize_snapshots(ec.generate("evolving"), "wave").values["nodes"].tolist()
    [60, 60, 60, 60]
    """

def track_clusters(
    graph: Literal[
        "auto", "regularized", "classic", "normalized", "leiden", "louvain", "bisection", "motif", "balanced"
    ],
    by: str | None = None,
    period: Literal["day", "week", "month", "year"] | None = None,
    *,
    scheduler: str | None = None,
    k: int | None = None,
    dimensions: int | None = None,
    level: int | None = None,
    seed: int = 0,
    scaled: bool = True,
    resolution: float = 1.0,
    imbalance: float = 0.03,
) -> ClusterFlows:
    """Cluster each snapshot alone, with the arguments of `cluster`, and match consecutive clusterings.

    The matching has the maximum number of shared nodes. An unmatched cluster gets a new id.

    Methods
    -------
    auto : score = persistence × Q × fit × e^(−overfit) / k^(0.15)
        Tests the graph against random copies made in the same way. If it beats them, runs Leiden over
        all resolutions and takes the level that scores best. Given k, it is the regularized recipe.
    regularized : unit rows of w₁ … w_(d+1) of I − (D + τI)^(−1/2) A (D + τI)^(−1/2)
        Adds τ to every degree (if that helps) so that dangling nodes cannot take a cluster, runs
        k-means, then moves nodes to the cluster that their edges favor.
    classic : (λ₂w₂, …, λ_(d+1) w_(d+1)) of L = D − A
        Places each node by L’s lowest eigenvectors, each times its eigenvalue, and runs k-means.
    normalized : unit rows of w₁ … w_(d+1) of I − D^(−1/2) A D^(−1/2)
        Runs k-means on each node’s direction from the origin, so its degree does not decide its
        cluster.
    leiden : Q = Σ over clusters of [w(C)/m − γ (vol C / 2m)²]
        Moves nodes and connected pieces while modularity Q rises. It finds clusters in noise too.
    louvain : Q = Σ over clusters of [w(C)/m − γ (vol C / 2m)²]
        Moves nodes and merges clusters while modularity Q rises. A cluster can end up in pieces.
    bisection : φ = cut / min(vol A, vol B)
        Splits the cluster whose best sweep has the lowest conductance, until there are k.
    motif : Wᵢⱼ = Aᵢⱼ × the triangles on edge i–j
        Weighs each edge by the triangles that it lies on, then uses the regularized recipe.
    balanced : min weight between k parts, each of at most (1 + imbalance) · ⌈n/k⌉ nodes
        Divides work among k processors: even loads and little communication. Parts need not be groups.

    Parameters
    ----------
    graph : 'auto', 'regularized', 'classic', 'normalized', 'leiden', 'louvain', 'bisection', 'motif',
            'balanced'
        Recipe.
    k : int, default None
        Chosen from the evidence if not given. For auto, regularized, classic, normalized, bisection,
        motif.
        2 if not given. For balanced.
    dimensions : int, default None
        Eigenvectors after the first; k − 1 if not given. For auto, regularized, classic, normalized.
    level : int, default None
        Without k: which of the graph’s levels, from 1 for the coarsest. For auto, regularized.
    seed : int, default 0
        Starts the random numbers. For auto, regularized, classic, normalized, leiden, louvain, motif,
        balanced.
    scaled : bool, default True
        Multiplies each vector by its eigenvalue. For classic.
    resolution : float, default 1.0
        Above 1 gives smaller clusters, and below 1 larger ones. For leiden, louvain.
    imbalance : float, default 0.03
        By what share a part may exceed an even split. For balanced.
    by : column, default None
        An edge column. By default, the first that can serve.
    period : 'day', 'week', 'month', 'year', default None
        For a date. By default, the finest with at most 36 snapshots.

    Examples
    --------
    >>> import eigencut as ec
    >>> ec.track_clusters(ec.generate("evolving"), by="wave").labels.nunique().tolist()
    [3, 3, 4, 3]
    """
