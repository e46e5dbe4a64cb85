"""The Partition view and the what-if edits, driven as a person would."""

import json

import pytest

BRIDGE = '#edits=[["remove_edge","9","10"]]'


def get_strip_text(app):
    return " ".join(app.get_text(".whatif").split())


def get_boxes(app, selector):
    return [element.bounding_box() for element in app.page.locator(selector).all()]


def test_a_dragged_threshold_does_not_outlive_its_barbell(app):
    app.open_link("?graph=barbell&view=partition")
    app.drag_mouse(
        app.locate_point("fiedler", 10.5, 0), app.locate_point("fiedler", 4.5, 0)
    ).wait_until_idle()
    assert "4 nodes from 16" in app.headline
    assert app.fill_field("size", 12).headline == "1 edge separates 12 nodes from 12"


def test_the_first_click_after_another_rule_is_the_source(app):
    app.open_link("?view=partition&rule=st").click_node(5).click_button("Sign").click_button(
        "Minimum s–t cut"
    )
    app.click_node(0).click_node(33)
    assert (app.link["source"], app.link["target"]) == ("0", "33")
    assert "source s" in app.get_text(".legend") and "target t" in app.get_text(".legend")


def test_a_drawn_cut_outlives_edits_undo_and_reset(app):
    app.open_link("?view=partition&rule=own#side=4.5.6.10.16")
    assert (
        app.click_node(4, shift=True).click_button("Remove node").headline
        == "3 edges separate 29 members from 4"
    )
    assert "Your cut 4 → 3" in get_strip_text(app)
    assert app.click_button("Undo").headline == "4 edges separate 29 members from 5"
    app.click_node(1, shift=True).click_button("Remove node").click_node(10)  # which is now member 11
    assert app.click_button("Reset").headline == "5 edges separate 28 members from 6"


def test_a_removed_node_returns_to_its_side_after_another_has_moved(app):
    app.open_link("?view=partition&rule=own#side=4.5.6.10.16")
    app.click_node(4, shift=True).click_button("Remove node").click_node(10)  # which is now member 11
    assert "Your cut 5 → 4" in get_strip_text(app)
    app.page.get_by_text("What if…").click()
    app.click_button("Add a node").click_node(33)
    assert app.headline == "4 edges separate 28 members from 6"
    assert app.click_button("Reset").headline == "5 edges separate 28 members from 6"
    assert app.click_node(11).headline == "4 edges separate 29 members from 5"


def test_a_double_click_is_one_edit(app):
    app.open_link("?view=graph").click_node(5)
    app.page.get_by_role("button", name="Remove node").dblclick()
    app.wait_until_idle().page.get_by_text("What if…").click()
    app.page.get_by_role("button", name="Add a node").dblclick(delay=150)
    assert json.loads(app.wait_until_idle().link["edits"]) == [["remove_nodes", "5"], ["add_node", "n1"]]


def test_the_weight_field_refuses_zero_and_takes_enter(app):
    field = app.open_link("?view=graph#select=0.33").page.locator("#edge-weight")
    field.fill("0")
    field.press("Enter")
    assert "above 0" in app.get_text("#card") and "edits" not in app.link
    field.fill("2.5")
    field.press("Enter")
    assert json.loads(app.wait_until_idle().link["edits"]) == [["set_edge", "0", "33", 2.5]]


def test_an_edit_that_disconnects_is_the_finding(app):
    app.open_link(f"?graph=barbell&view=partition{BRIDGE}")
    assert "λ₂ = 0" in app.headline
    assert "λ₂ 0.169 → 0" in get_strip_text(app) and "Ratio cut 1 → 0" in get_strip_text(app)
    app.click_button("Cut the largest component")
    assert "best possible" not in app.get_text(".finding") and "costs 0" in app.get_text(".finding")
    assert "Ratio cut (largest component) 1 → 25" in get_strip_text(app)


def test_the_strip_keeps_the_terminals_of_an_s_t_cut(app):
    app.open_link(f"?graph=barbell&view=partition&rule=st{BRIDGE}")
    assert "Minimum s–t cut 1 → 0" in get_strip_text(app)
    assert app.headline == "0 edges separate 10 nodes from 10"


def test_the_lesson_on_components_agrees_with_its_strip(app):
    app.open_link("?lesson=laplacian&step=6&answer=1")
    assert "λ₂ 1 → 0" in get_strip_text(app)


def test_a_sliver_can_be_dragged_and_leads_to_the_balanced_cut_and_the_profile(app):
    app.open_link("?graph=polblogs&view=partition")
    assert "sliver" in app.get_text(".finding")
    area, line = (get_boxes(app, f"[data-plot=fiedler] {part}")[0] for part in (".chart", ".threshold"))
    assert area["x"] + 85 < line["x"] < area["x"] + area["width"] - 25
    app.drag_mouse(
        (line["x"] + line["width"] / 2, line["y"] + 40), app.locate_point("fiedler", 1, 0)
    ).wait_until_idle()
    assert abs(int(app.link["place"]) - 1111) < 5

    app.click_button("Ratio cut").click_button("Use the balanced cut")
    assert "593 blogs from 629" in app.headline or "629 blogs from 593" in app.headline
    app.page.mouse.click(*app.locate_point("profile", 4, 1 / 9))
    assert app.wait_until_idle().headline == "1 edge separates 1,218 blogs from 4"


def test_a_click_grows_a_local_group_whose_size_can_be_dragged(app):
    app.open_link("?graph=barbell&view=partition&rule=local").click_node(15)
    assert app.headline == "1 edge separates 10 nodes around 15 from the rest"
    app.drag_mouse(
        app.locate_point("thresholds", 1, 0.3), app.locate_point("thresholds", 0.3, 0.3)
    ).wait_until_idle()
    assert app.headline == "16 edges separate 2 nodes around 15 from the rest"


@pytest.mark.parametrize(
    ("width", "address"),
    [
        (390, "?view=partition"),
        (390, "?graph=polblogs&view=partition"),
        (1280, "?lesson=laplacian&step=11&present=1"),
    ],
)
def test_the_rules_table_does_not_overflow(make_app, width, address):
    table = make_app(width=width, height=720).open_link(address).page.locator(".rules .scroll")
    assert table.evaluate(
        "box => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight]"
    ) == [0, 0]


def test_the_bound_does_not_overlap_the_optimum(make_app):
    app = make_app(width=1280, height=720).open_link("?lesson=cuts&step=11&present=1")
    optimum, bound = get_boxes(app, "[data-plot=thresholds] .annotation-text")
    assert optimum["y"] + optimum["height"] <= bound["y"] + 1
