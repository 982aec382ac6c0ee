def poll(desk, shown):
    return desk.client("auditor").get(desk.url("confusion"), {"shown": shown}, headers={"HX-Request": "true"})


def test_thresholds_half_and_one_stand_side_by_side(desk):
    results = desk.client("auditor").get(desk.url("confusion")).context["results"]
    assert [(each.reading.threshold, each.table.tp, each.table.fn) for each in results] == [
        (0.5, 2, 1),
        (1, 1, 2),
    ]


def test_the_test_split_gets_an_explanation_and_no_table(desk):
    page = desk.client("auditor").get(desk.url("confusion"), {"split": "test"}).text
    assert "One coder gives no two-vote score" in page
    assert 'class="confusion' not in page


def test_an_open_page_hears_nothing_until_a_reference_changes(desk):
    shown = desk.corpus.head
    objection = desk.object("fp-one", "M_Negative")
    assert poll(desk, shown).status_code == 204
    desk.decide(objection, text="Mixed, leaning negative.")
    news = poll(desk, shown).text.split('id="news"')[1]
    assert "At 0.5 it moved from FP (wrongly sent) to TP (rightly sent)." in news
    assert "At 1 it moved from TN (rightly not sent) to FN (missed)." in news
    assert "fp-one" in news
    assert "Mixed, leaning negative." in news
