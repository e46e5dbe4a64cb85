"""The optimal cuts and their lower bounds, and a cut's optimality gap."""

from dataclasses import dataclass

from ...analysis.cuts import Partition, Sweep, bounds
from ...analysis.text.wording import format_number
from ..specs.context import RequestContext
from ..specs.cuts import is_large, resolve_rule_call
from ..specs.parameters import OPTIMUM, RULE
from ..specs.view_spec import Call, ViewSpec

SYMBOLS = {"ratio": "α", "conductance": "φ"}
_OBJECTIVE_BY_MATRIX = {"laplacian": "ratio", "normalized": "conductance"}
_MAX_AUTO_SEARCH_NODES = 40
_RELATIVE_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Optima:
    """Of the largest component, by objective. `best_cuts` is empty unless the exact search was run."""

    best_cuts: dict[str, Partition | None]
    lower_bounds: dict[str, float]
    is_connected: bool

    def get_proven(self, objective: str) -> float | None:
        best = self.best_cuts.get(objective)
        return getattr(best, objective) if best and best.proven else None

    def get_reference_lines(self, objective: str) -> dict[str, float]:
        """The optimum and the lower bound, by legend text, for the threshold plot."""
        bound = "bound λ₂/2 =" if objective == "ratio" else "bound ν₂/2 ="
        lines = ("optimum", self.get_proven(objective)), (bound, self.lower_bounds.get(objective))
        return {f"{name} {format_number(score)}": score for name, score in lines if score is not None}

    def compute_gap(self, cut: Partition, objective: str) -> float | None:
        """score / optimum − 1, for the whole graph. None if the optimum is unknown or not comparable."""
        if _is_directed_cut(cut):
            return None
        score, best = getattr(cut, objective), self.get_proven(objective)
        if not cut.cut:
            return 0.0
        if not (best and self.is_connected):
            return None
        return score / best - 1 if score > best * (1 + _RELATIVE_TOLERANCE) else 0.0

    def describe_gap(self, cut: Partition, objective: str) -> str:
        gap, bound = self.compute_gap(cut, objective), self.lower_bounds.get(objective)
        prefix = f"Its {objective} {SYMBOLS[objective]} = {format_number(getattr(cut, objective))}"
        if gap is not None:
            return f"{prefix} is {format_percent(gap) + ' above ' if gap else ''}the best possible."
        if not self.is_connected:
            return f"{prefix}, but a cut between the graph’s components costs 0."
        if bound and not _is_directed_cut(cut):
            return f"{prefix}; no cut can go below {format_number(bound)}."
        return f"{prefix}."


def _is_directed_cut(cut: Partition) -> bool:
    return cut.method == "st" and cut.graph.directed


def format_percent(fraction: float) -> str:
    return f"{fraction:.1%}" if fraction < 0.01 else f"{fraction:,.0%}"


def resolve_optimum_calls(context: RequestContext) -> dict[str, Call]:
    """The role of a call is its objective."""
    if len(context.graph) <= _MAX_AUTO_SEARCH_NODES or context.get_value(OPTIMUM):
        return {objective: resolve_rule_call(context, "exact", objective) for objective in SYMBOLS}
    calls = [resolve_rule_call(context, "exact")] if context.get_value(RULE) == "exact" else []
    return {call.arguments["objective"]: call for call in calls}


def find_optima(context: RequestContext, spec: ViewSpec, sweep: Sweep | None) -> Optima:
    graph = context.graph
    best_cuts = {role: context.try_evaluate(call) for role, call in spec.calls if role in SYMBOLS}
    lower_bounds = {}
    if not is_large(graph) and (limits := context.try_fetch_result(bounds)):
        lower_bounds = {"ratio": limits.ratio_low, "conductance": limits.conductance_low}
    elif sweep and (objective := _OBJECTIVE_BY_MATRIX.get(sweep.parameters["matrix"])):
        lower_bounds = {objective: max(sweep.value, 0) / 2}
    return Optima(best_cuts, lower_bounds, graph.component_count == 1)
