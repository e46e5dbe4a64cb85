"""A Python script that repeats the calls of a `ViewSpec` and draws its network."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..figures.clusters import get_true_groups
from ..specs.context import RequestContext
from ..specs.cuts import evaluate_cut
from ..specs.view_spec import Call, GraphSpec, ViewSpec
from .calls import EvaluatedCall
from .figure import build_figure_arguments
from .literals import format_call, format_literal, wrap_items, wrap_literal
from .loading import iter_loading_statements

_MAX_INLINE_LENGTH = 60  # characters; a longer list gets a variable


def build_script(
    context: RequestContext, spec: ViewSpec, calls: dict[Call, EvaluatedCall], options: Mapping[str, Any]
) -> str:
    """`options` holds further keywords of `ec.figure`."""
    script = _Script(context, spec, calls)
    results = {call: variable for call in spec.result_calls if (variable := script.define_result(call))}
    script.print_other_rules()
    for call in calls:
        if call.function not in ("partition", "layout"):
            script.define_call(call)
    if results and spec.view in ("partition", "clusters"):
        script.print_agreement(results[spec["result"]])
    subject = next((variable for call, variable in results.items() if call.function != "layout"), "g")
    script.draw_figure(subject, {**build_figure_arguments(context, spec), **options})
    return "\n\n".join("\n".join(block) for block in script.blocks if block) + "\n"


class _Script:
    """Each graph and each result gets a variable when it is first needed."""

    def __init__(self, context: RequestContext, spec: ViewSpec, calls: dict[Call, EvaluatedCall]) -> None:
        self.context, self.spec, self.calls = context, spec, calls
        self.graphs: dict[GraphSpec, str] = {}
        self.variables: dict[str, str] = {}  # by the expression that they hold
        self.blocks = [["import eigencut as ec"]]
        self._define_graph(spec.graph)
        self.blocks[-1].append('print(g, "components:", g.component_count)')

    def define_result(self, call: Call) -> str | None:
        """None for a call that has no result."""
        if call.function == "cut_profile":
            profile = self.define_call(replace(call, threshold=None))
            return self._define_variable("cut", f"{profile}.cut({call.threshold})")
        if call.function == "score_cut" or call.threshold is not None:
            *preparation, expression = list(_iter_manual_cut_statements(self.context, call)) or [""]
            return self._define_variable("cut", expression, preparation) if expression else None
        return self.define_call(call) if call in self.calls else None

    def define_call(self, call: Call) -> str:
        evaluated, is_result, comment = self.calls[call], call in self.spec.result_calls, []
        if evaluated.method and is_result:  # a result's formula depends on its parameters
            formula = getattr(evaluated.result, "formula", evaluated.method.formula)
            comment = [" ".join(f"# {evaluated.method.title}: {formula}".split())]
        template = evaluated.analysis.print_template if is_result or call.function != "layout" else None
        return self._define_variable(evaluated.analysis.variable, self._format_call(call), comment, template)

    def print_other_rules(self) -> None:
        cuts = (self._format_call(call) for call in self.calls if call.function == "partition")
        lines = [f"print({cut})" for cut in dict.fromkeys(cuts) if cut not in self.variables]
        self.blocks.append(["# The other rules", *lines] if lines and self.spec.view == "partition" else [])

    def print_agreement(self, variable: str) -> None:
        reference = self.spec.get_call("reference") if self.spec.view == "clusters" else None
        if reference and reference in self.calls:
            truth = f"{self.define_call(reference)}.labels"
        elif groups := get_true_groups(self.context):
            truth = f"g.attributes[{format_literal(groups.title)}].cat.codes"
        else:
            return
        statement = f'print("{variable}: ARI", match.ari, "NMI", match.nmi)'
        self.blocks.append([f"truth = {truth}", f"match = ec.agreement({variable}.labels, truth)", statement])

    def draw_figure(self, subject: str, arguments: dict[str, Any]) -> None:
        sources, lines = [subject], []
        for name, value in arguments.items():
            source = self.define_result(value) if isinstance(value, Call) else format_literal(value)
            if isinstance(value, list | dict) and len(source or "") > _MAX_INLINE_LENGTH:
                lines.append(f"{name} = {wrap_literal(value)}")
                source = name
            sources.append(f"{name}={source}")
        statement = wrap_items(sources, "figure = ec.figure(", ")")
        self.blocks.append([*lines, statement, "figure  # in a script: figure.show()"])

    def _define_variable(
        self, prefix: str, expression: str, preparation: Sequence[str] = (), template: str | None = "{0}"
    ) -> str:
        if expression not in self.variables:
            count = 1 + sum(name.rstrip("0123456789") == prefix for name in self.variables.values())
            name = self.variables[expression] = prefix if count == 1 else f"{prefix}{count}"
            prints = [f"print({template.format(name)})"] if template else []
            self.blocks.append([*preparation, f"{name} = {expression}", *prints])
        return self.variables[expression]

    def _format_call(self, call: Call) -> str:
        return format_call(f"ec.{call.function}", self._define_graph(call.graph), self.calls[call].arguments)

    def _define_graph(self, spec: GraphSpec) -> str:
        if spec not in self.graphs:
            original = self._define_graph(spec.unedited) if spec.edits else None
            names = {self.spec.graph.unedited: "original", self.spec.graph: "g"}
            name = self.graphs[spec] = names.get(spec, f"g{len(self.graphs) + 1}")
            if original:
                edits = wrap_literal(json.loads(spec.edits))
                self.blocks.append([f"edits = {edits}", f"{name} = ec.edit({original}, edits)"])
            else:
                self.blocks.append(list(iter_loading_statements(self.context, spec, name)))
        return self.graphs[spec]


def _iter_manual_cut_statements(context: RequestContext, call: Call) -> Iterator[str]:
    """Statements, and last the expression of a cut that was dragged or drawn. Nothing if a side is empty."""
    cut = evaluate_cut(context, call)
    if cut.dragged and cut.sweep:
        low = int(cut.labels[cut.order[0]])
        yield "# Your threshold on the sorted Fiedler vector"
        yield f"order = {format_call('ec.sweep', 'g', cut.sweep.parameters)}.order"
        yield f"side = dict.fromkeys(order, {1 - low}) | dict.fromkeys(order[:{cut.threshold}], {low})"
        yield "ec.score_cut(g, [side.get(node, -1) for node in range(len(g))])"
    elif cut.result:
        yield "# Your own cut"
        yield f"side_b = {wrap_literal(context.graph.ids[cut.labels == 1].tolist())}"
        yield "ec.score_cut(g, g.ids.isin(side_b).astype(int))"
