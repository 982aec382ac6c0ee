def links(response, part):
    return {str(link.title): link for link in response.context["navigation"]().get(part, [])}


def test_figures_have_five_tabs_and_the_pages_of_one_tab_keep_the_chosen_split(desk):
    page = desk.client("auditor").get(desk.url("subgroups"), {"split": "train", "page": 1})

    tabs, siblings = links(page, "tabs"), links(page, "siblings")
    assert list(tabs) == ["Errors", "Checks", "Models", "Over time", "Report"]
    assert [title for title, link in (tabs | siblings).items() if link.current] == ["Errors", "Subgroups"]
    assert siblings["Thresholds"].url == desk.url("thresholds") + "?split=train"


def test_a_tab_of_one_page_has_no_switch(desk):
    assert not links(desk.client("auditor").get(desk.url("models")), "siblings")
