"""One request for a screen: the link's values, and access to graphs and results."""

import hashlib
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from ...analysis.dataset import FILE_OPTION
from ...analysis.declarations import Family, Method, Parameter
from ...analysis.editing.steps import select_analyzed_steps
from ...analysis.errors import EigencutError
from ...analysis.graph import Graph
from ...analysis.loading import IMPORT_OPTIONS
from ...analysis.loading.bundled import BUNDLED
from ...analysis.loading.generators import GENERATORS
from ...analysis.notes import Note, make_warning
from ...analysis.registry import get_analysis
from ..theme import LIGHT, Style, get_style
from .link_rules import build_link_rules
from .parameters import GRAPH_VIEWS, ROLE
from .service import Failed, NoSuchGraph, Pending, Service, Status
from .view_spec import Call, GraphSpec

_VIEW = Parameter("view", "View", "choice", "graph", choices=(*GRAPH_VIEWS, "lessons"))
FILE_OPTIONS = {option.name: option for option in (*IMPORT_OPTIONS, ROLE)}


class NotReady(Exception):
    """A graph or a result that the screen requires is still being computed."""


class Canceled(EigencutError):
    """The user canceled this job, and has not requested it again."""


def make_rejection_warning(error: EigencutError) -> Note:
    return make_warning(f"{error} The default is shown instead.")


def list_import_options(names: Iterable[str]) -> tuple[Parameter, ...]:
    """`IMPORT_OPTIONS`, and a parameter for each of `names` that is an option of one file."""
    matches = filter(None, map(FILE_OPTION.fullmatch, sorted(names)))
    specific = (
        replace(FILE_OPTIONS[match[2]], name=match[0]) for match in matches if match[2] in FILE_OPTIONS
    )
    return (*IMPORT_OPTIONS, *specific)


def hash_values(*content: object) -> str:
    return hashlib.blake2b(repr(content).encode(errors="replace"), digest_size=9).hexdigest()


@dataclass(frozen=True)
class LargeArgument[T]:
    """An argument of `fetch_result`. Cache keys use its repr, which has `key` and omits `value`."""

    key: str
    value: T = field(repr=False)


@dataclass
class RequestContext:
    service: Service
    link: Mapping[str, str]
    client_id: str = ""
    style: Style = LIGHT
    canceled: frozenset[str] = frozenset()
    skipped: set[str] = field(default_factory=set)  # keys of the canceled jobs that this screen requested
    notes: list[str] = field(default_factory=list)
    rejected: dict[str, EigencutError] = field(default_factory=dict)  # why a link's value was not used
    resolved: dict[str, Any] = field(default_factory=dict)  # values that methods chose automatically
    pending: dict[str, Pending] = field(default_factory=dict)
    sources: set[str] = field(default_factory=set)  # of every graph that was requested
    errors: list[EigencutError] = field(default_factory=list)  # that the Service returned
    parts: dict[str, Callable[[], Any]] = field(default_factory=dict)  # large data, sent once per page
    memo: dict[Call, Any] = field(default_factory=dict)  # what this request computed outside the Service
    hides_findings: bool = False  # while a lesson's question is open
    withheld_steps: frozenset[int] = frozenset()  # of `Service.asked_steps`; none for a request in a class

    def get_value(self, parameter: Parameter) -> Any:
        """The link's value. An invalid one adds a note and gives the default."""
        try:
            value = parameter.parse(self.link.get(parameter.name) or None)
            if parameter.kind == "node" and value is not None:
                self.graph.position(value)
        except EigencutError as error:
            self.rejected[parameter.name] = error
            self.notes.append(make_rejection_warning(error))
            return parameter.default
        return value

    @cached_property
    def view(self) -> str:
        return self.get_value(_VIEW)

    @property
    def is_presenting(self) -> bool:
        return self.link.get("present") == "1"

    def switch_view(self, view: str) -> RequestContext:
        """A context for `view`, with the values that the link saved for it as `view.name`."""
        if view == self.view:
            return self
        saved = {name: self.link.get(f"{view}.{name}", "") for name in build_link_rules()["perView"]}
        return replace(self, link={**self.link, **saved, "view": view}, resolved={})

    def switch_edits(self, edits: str) -> RequestContext:
        """A context whose link has other `edits`. Its notes are discarded."""
        return replace(self, link={**self.link, "edits": edits}, notes=[], rejected={}, resolved={})

    def get_method[T](self, family: Family[T]) -> Method[T]:
        return family[self.get_value(family.selector)]

    def get_overrides(self, parameters: Iterable[Parameter]) -> dict[str, Any]:
        """The values that differ from the defaults, so that equal requests have equal keys."""
        values = ((parameter, self.get_value(parameter)) for parameter in parameters)
        return {parameter.name: value for parameter, value in values if value != parameter.default}

    @cached_property
    def source(self) -> str:
        return self.link.get("graph") or self.service.capabilities.opening_graph

    @property
    def generator(self) -> Method[Graph] | None:
        return GENERATORS[self.source] if self.source in GENERATORS.selector.choices else None

    @property
    def is_example(self) -> bool:
        """Whether the graph is bundled or generated, and so gets only the basic controls."""
        return self.source in BUNDLED or self.generator is not None

    def list_graph_options(self, link: Mapping[str, str]) -> tuple[Parameter, ...]:
        return self.generator.parameters if self.generator else list_import_options(link)

    @cached_property
    def graph_spec(self) -> GraphSpec:
        options = tuple(
            (name, str(value).lower() if isinstance(value, bool) else str(value))
            for name, value in self.get_overrides(self.list_graph_options(self.link)).items()
        )
        edits = select_analyzed_steps(self.link.get("edits", ""), self.link.get("filters") == "analyze")
        return GraphSpec(self.source, options, edits)

    @cached_property
    def graph(self) -> Graph:
        return self.load_graph(self.graph_spec)

    @property
    def noun(self) -> str:
        """What this graph's nodes are: "team", "member" or just "node"."""
        if self.source in BUNDLED:
            return BUNDLED[self.source].noun
        with suppress(NotReady, EigencutError):  # a lesson's text is shown without the graph
            return "pixel" if self.graph.image_shape else "node"
        return "node"

    def load_graph(self, spec: GraphSpec) -> Graph:
        """If `spec` has options, an error gets a remedy that resets them."""
        try:
            request = partial(self.service.request_graph, spec, self.client_id)
            return self._unwrap_status(spec, hash_values(spec), request)
        except EigencutError as error:
            if spec.options and not isinstance(error, Canceled | NoSuchGraph):
                caption = "Reset the sliders" if self.generator else "Reset import options"
                remedies = {**error.remedies, caption: {name: "" for name, _ in spec.options}}
                raise EigencutError(str(error), remedies) from None
            raise

    def fetch_result[T](
        self, function: Callable[..., T], *, graph: GraphSpec | None = None, **parameters: Any
    ) -> T:
        """The value of `function(graph, **parameters)`. Raises NotReady, or the job's error."""
        spec = graph or self.graph_spec
        request = partial(self.service.request_result, spec, function, parameters, self.client_id)
        return self._unwrap_status(spec, hash_values(spec, function.__name__, parameters), request)

    def build_call(self, function: Callable[..., Any], /, **arguments: Any) -> Call:
        return Call.from_function(function, self.graph_spec, **arguments)

    def evaluate(self, call: Call) -> Any:
        """`fetch_result` for a call of a registered function."""
        return self.fetch_result(get_analysis(call.function).function, graph=call.graph, **call.arguments)

    def try_evaluate(self, call: Call | None) -> Any:
        """None if `call` is None, is pending or fails."""
        with suppress(NotReady, EigencutError):
            return call and self.evaluate(call)
        return None

    def try_fetch_result[T](
        self, function: Callable[..., T], *, graph: GraphSpec | None = None, **parameters: Any
    ) -> T | None:
        """`fetch_result` for an optional result: None if it is pending or fails."""
        with suppress(NotReady, EigencutError):
            return self.fetch_result(function, graph=graph, **parameters)
        return None

    def register_part(self, build: Callable[[], Any], *identity: object) -> str:
        """The key of large data of this graph. `build` runs only if the page has not cached that key."""
        key = hash_values(self.graph_spec, self.graph.digest, *identity)
        self.parts[key] = build
        return key

    def _unwrap_status[T](self, spec: GraphSpec, key: str, request: Callable[[], Status[T]]) -> T:
        self.sources.add(spec.source)
        if key in self.canceled:
            self.skipped.add(key)
            raise Canceled("You canceled this computation.")
        status = self.pending.get(key) or request()
        if isinstance(status, Pending):
            self.pending[key] = status
            raise NotReady
        if isinstance(status, Failed):
            self.errors.append(status.error)
            raise copy(status.error)  # the cached error would accumulate tracebacks
        return status.value


def build_context(service: Service, request: dict[str, Any]) -> RequestContext:
    link = {str(name): str(value) for name, value in request["link"].items()}
    style = get_style(bool(request.get("dark")), presenting=link.get("present") == "1")
    canceled = frozenset(request.get("canceled", ()))
    asked = service.asked_steps.copy().values()
    steps = frozenset(step for _, step, expiry in asked if expiry > time.monotonic())
    return RequestContext(service, link, str(request.get("clientId")), style, canceled, withheld_steps=steps)
