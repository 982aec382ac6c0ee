from tests.builders.plain import plain_corpus
from tests.desk import Desk, record


def links(response, part):
    return {str(link.title): link for link in response.context["navigation"]().get(part, [])}


def pages_offered(response):
    return {str(link.title) for tab in links(response, "tabs").values() for link in tab.menu or [tab]}


def test_figures_have_five_tabs_and_the_pages_of_one_menu_keep_the_chosen_split(desk):
    page = desk.client("admin").get(desk.url("sensitivity"), {"split": "train", "page": 1})

    tabs = links(page, "tabs")
    assert list(tabs) == ["Errors", "Checks", "Models", "Over time", "Report"]
    assert [title for title, tab in tabs.items() if tab.current] == ["Errors"]
    menu = {str(link.title): link for link in tabs["Errors"].menu}
    assert [title for title, link in menu.items() if link.current] == ["Other labels"]
    assert menu["Thresholds"].url == desk.url("thresholds") + "?split=train"
    assert not tabs["Models"].menu


def test_a_page_is_offered_once_the_corpus_has_what_it_shows(db):
    desk = Desk.with_small_corpus([record("a")])
    later = {"Subgroups", "Fairness simulator", "Shift between batches"}
    client = desk.client("admin")
    assert not later & pages_offered(client.get(desk.url("confusion")))
    assert not {"Recode worklist", "Code a sample"} & pages_offered(client.get(desk.url("reconciliation")))

    desk.add([record("b", attributes=(("bench", "left"),))])
    assert later <= pages_offered(client.get(desk.url("confusion")))


def every_page_offered(desk, name):
    client = desk.client(name)
    sections = links(client.get(desk.url("overview")), "sections")
    return set(sections).union(*(pages_offered(client.get(link.url)) for link in sections.values()))


def test_labelled_texts_alone_offer_nothing_about_coders_or_routing(db, tmp_path):
    desk = plain_corpus(tmp_path)
    idle = {"Review", "Reconciliation", "Agreement", "Monitoring", "Confusion table", "History"}
    assert not idle & every_page_offered(desk, "admin")
    assert {"Models", "Spot checks", "Inbox"} <= every_page_offered(desk, "admin")
    assert not {"Models", "Spot checks", "Inbox"} & every_page_offered(desk, "auditor")

    desk.object("s1", "praise")
    assert "Monitoring" in every_page_offered(desk, "admin")


def test_reconciliation_is_offered_to_those_who_do_it_or_staff_it(desk):
    names = ("coder", "reviewer", "adjudicator", "auditor", "admin")
    offered = [name for name in names if "Reconciliation" in every_page_offered(desk, name)]
    assert offered == ["adjudicator", "admin"]


def test_a_split_is_offered_only_where_there_are_some(desk, tmp_path):
    plain = plain_corpus(tmp_path, ("coder1", "coder2", "reference"), target=["blame"])
    for page in ("sentences", "confusion", "agreement", "thresholds", "report", "spot_checks"):
        assert '<select name="split"' in desk.client("admin").get(desk.url(page)).text, page
        shown = plain.client("admin").get(plain.url(page))
        assert shown.status_code == 200 and '<select name="split"' not in shown.text, page
    assert "Split" not in plain.client("admin").get(plain.url("sentences")).text


def test_labelled_texts_alone_get_no_column_filter_or_link_that_stays_empty(db, tmp_path):
    desk = plain_corpus(tmp_path)
    client = desk.client("admin")
    listed = client.get(desk.url("sentences"))
    assert [menu.name for menu in listed.context["menus"]] == ["reference", "reviewed", "disputed"]
    assert listed.context["table"].columns.names() == ["record_id", "text", "reference", "status"]
    assert listed.text.split("<tbody>")[1].split("</tr>")[0].count("<td") == 4
    assert "coders agree" not in client.get(desk.url("label_table")).text
    passport = client.get(desk.url("passport")).text
    assert "<th>Split</th>" not in passport and "<th>Documents</th>" not in passport
