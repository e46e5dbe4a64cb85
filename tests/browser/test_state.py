"""State persists until a parameter that it depends on changes."""

from playwright.sync_api import expect


def select_graph(app, graph):
    app.page.click("#picker button")
    app.page.click(f"[data-graph={graph}]")
    return app.wait_until_idle()


def get_selected_rows(app):
    return app.page.locator("#drawer .ag-row-selected [col-id='0 id']")


def test_each_view_keeps_its_own_matrix(app):
    headline = app.open_link("?view=partition&rule=sign&matrix=normalized").headline
    assert "matrix" not in app.click_button("Spectrum").link
    spectrum = app.click_button("Adjacency").headline
    app.open_link(app.click_button("Graph").page.url)
    assert (app.click_button("Partition").headline, app.link["matrix"]) == (headline, "normalized")
    assert app.click_button("Spectrum").headline == spectrum


def test_a_remedy_holds_through_another_view(app):
    sliver = app.open_link("?graph=polblogs&view=partition").headline
    regularized = app.click_button("Use the regularized matrix").headline
    assert app.click_button("Graph").click_button("Partition").headline == regularized != sliver


def test_a_selection_outlives_a_change_of_edges_but_not_of_nodes(app):
    app.open_link("?graph=barbell#select=3.4").fill_field("bridges", 2)
    assert app.get_selection() == [3, 4]
    assert app.fill_field("size", 6).get_selection() == []
    app.page.go_back()
    expect(app.page.locator("#card")).to_contain_text("2 nodes selected")


def test_the_table_opens_on_the_selection_and_adds_to_it(app):
    app.open_link("?graph=football#select=100.101").click_button("Table")
    expect(get_selected_rows(app)).to_have_count(2)
    expect(get_selected_rows(app).first).to_be_in_viewport()
    app.page.locator("#drawer .ag-row[row-index='99'] input[type=checkbox]").click()
    expect(get_selected_rows(app)).to_have_count(3)
    assert app.wait_until_idle().get_selection() == [99, 100, 101]
    app.open_link(app.page.url)
    expect(get_selected_rows(app)).to_have_count(3)


def test_the_tables_filter_ends_with_its_graph(app):
    app.open_link("?graph=football&table=1")
    rows = app.page.locator("#drawer .ag-row [col-id='0 id']")
    app.page.locator("#drawer .ag-floating-filter input").first.fill("Rutgers")
    expect(rows).to_have_count(1)
    app.click_button("Centrality")
    expect(rows).to_have_count(1)
    select_graph(app, "six")
    expect(rows).to_have_count(6)


def test_share_draws_its_code_each_time_and_reports_a_failure(app):
    app.open_link()
    for _ in range(2):
        app.click_button("Share").page.wait_for_selector(".qr")
        app.click_button("Close")
    app.page.route("**/share", lambda route: route.abort())
    expect(app.click_button("Share").page.locator("#share")).to_contain_text("could not be reached")
    app.errors.clear()
