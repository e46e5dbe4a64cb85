"""Builds screens without a server: results are computed synchronously, and unexpected errors propagate."""

import json

import eigencut as ec
from eigencut.analysis.loading.generators import GENERATORS
from eigencut.components.export.provenance import build_provenance
from eigencut.components.page.render import render_page
from eigencut.components.specs.context import RequestContext
from eigencut.components.specs.service import Capabilities, Failed, Ready
from eigencut.components.views.registry import VIEWS, resolve_view_spec


class DirectService:
    capabilities = Capabilities(
        uploads=True, upload_megabytes=200, retention_days=None, opening_graph="karate", lesson_directory=None
    )

    def __init__(self, **graphs):
        self.graphs, self.statuses, self.asked_steps = graphs, {}, {}

    def request_graph(self, spec, client_id):
        return self._get_status(spec, lambda: self._load_graph(spec))

    def request_result(self, spec, function, parameters, client_id):
        graph = self.request_graph(spec, client_id)
        if isinstance(graph, Failed):
            return graph
        key = spec, function, repr(parameters)
        return self._get_status(key, lambda: function(graph.value, **parameters))

    def _load_graph(self, spec):
        options = dict(spec.options)
        if spec.source in self.graphs:
            graph = self.graphs[spec.source]
        elif spec.source in GENERATORS.selector.choices:
            graph = ec.generate(spec.source, **options)
        else:
            graph = ec.load(spec.source, **options)
        return ec.edit(graph, spec.edits) if spec.edits else graph

    def _get_status(self, key, compute):
        if key not in self.statuses:
            try:
                self.statuses[key] = Ready(compute())
            except ec.EigencutError as error:
                self.statuses[key] = Failed(error)
        return self.statuses[key]


def build_screen(context):
    spec = resolve_view_spec(context)
    return VIEWS[spec.view].build_screen(context, spec)


def get_provenance(context, figure_format=None):
    return build_provenance(context, resolve_view_spec(context), figure_format)


def get_reply(service, cached_parts=(), **link):
    """The reply as the browser gets it. NaN or infinity outside the binary arrays fails here."""
    context = RequestContext(service, {name: str(value) for name, value in link.items()})
    reply = render_page(context, frozenset(cached_parts))
    return json.loads(json.dumps(reply, allow_nan=False))


def get_text(tree):
    """All the text of an element."""
    if isinstance(tree, str):
        return tree
    return ("" if "formula" in tree[1].get("className", "") else " ").join(map(get_text, tree[2:]))


def render_text(service, **link):
    return get_text(get_reply(service, **link)["regions"]["work"])
