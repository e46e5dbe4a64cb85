"""The page's fallbacks and remedies when a job is refused, pending or canceled."""

import networkx as nx
import pytest

import eigencut as ec
from eigencut.components.page.render import render_page
from eigencut.components.specs import measures
from eigencut.components.specs.context import RequestContext
from eigencut.components.specs.service import Pending
from tests.page.direct import DirectService, get_reply, get_text, render_text


class SlowWhenExact(DirectService):
    def request_result(self, spec, function, parameters, client_id):
        if function is ec.centrality and "samples" not in parameters:
            return Pending("exact", "Counting")
        return super().request_result(spec, function, parameters, client_id)


def test_the_estimate_is_shown_while_the_exact_values_are_pending(monkeypatch):
    monkeypatch.setattr(measures, "affordable_samples", lambda graph, measure: 16)
    monkeypatch.setattr(measures, "_MAX_ALWAYS_EXACT_WORK", 0)
    link = {"graph": "football", "view": "centrality", "measure": "betweenness"}
    assert "Compute the exact values" in render_text(SlowWhenExact(), **link)
    pending = render_text(SlowWhenExact(), **link, exact="true")
    assert "highest betweenness: about" in pending and "Compute the exact" not in pending
    assert "about" not in render_text(DirectService(), **link, exact="true")


def test_a_cut_does_not_wait_for_the_terminals_of_another_row():
    class SlowBeforeEdits(DirectService):
        def request_result(self, spec, function, parameters, client_id):
            if parameters.get("rule") == "st" and not spec.edits:
                return Pending("st", "Cutting")
            return super().request_result(spec, function, parameters, client_id)

    reply = get_reply(SlowBeforeEdits(), view="partition", edits='[["remove_nodes", "5"]]')
    assert reply["status"] == "ready"
    assert "computing…" in get_text(reply["regions"]["work"])


def test_comparing_measures_that_are_all_refused_offers_their_remedy():
    signed = ec.load(nx.Graph([("a", "b", {"weight": 1}), ("b", "c", {"weight": -2})]))
    reply = get_reply(DirectService(mine=signed), graph="mine", view="centrality", mode="compare")
    assert reply["status"] == "refused"
    assert "Ignore weights" in get_text(reply["regions"]["work"])


@pytest.mark.parametrize(("k", "has_rings"), [(12, True), (2, False)])
def test_rings_mark_misplaced_nodes_only_if_they_are_few(k, has_rings):
    reply = get_reply(DirectService(), graph="football", view="clusters", k=k)
    assert ("'rings'" in str(reply["regions"]["work"])) == has_rings


def test_canceled_work_is_offered_again_only_where_it_is_needed():
    def render_view(view, canceled=()):
        context = RequestContext(SlowWhenExact(), {"view": view}, canceled=frozenset(canceled))
        return get_text(render_page(context)["regions"]["work"]), context.pending

    _, pending = render_view("centrality")
    assert "Resume the canceled work" in render_view("centrality", pending)[0]
    assert "Resume" not in render_view("spectrum", pending)[0]


def test_a_measure_whose_sample_size_fails_leaves_the_others_on_screen(monkeypatch):
    def refuse_betweenness(graph, measure):
        if measure == "betweenness":
            raise ec.EigencutError("No sample size.")

    monkeypatch.setattr(measures, "affordable_samples", refuse_betweenness)
    monkeypatch.setattr(measures, "_MAX_ALWAYS_EXACT_WORK", 0)
    text = render_text(DirectService(), view="centrality", mode="compare")
    assert "No sample size." in text and "Highest closeness" in text


def test_a_graph_that_cannot_be_opened_is_not_blamed_on_a_channel():
    text = render_text(DirectService(), edits='[["remove_nodes", "nobody"]]', node_color="(fiedler)")
    assert "does not fit" in text and "is not shown" not in text
