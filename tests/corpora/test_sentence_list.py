import pytest

from annotations.actions.disputes.reviews import confirm_sentence
from tests.desk import Desk, record


def listed(desk, query):
    response = desk.client("reviewer").get(f"{desk.url('sentences')}?{query}")
    assert response.status_code == 200
    return [row.record.record_id for row in response.context["table"].page.object_list]


@pytest.mark.parametrize(
    "words", ["gradani", "GRAĐANI", "članka", "clanka ogorceni", "tp-both", "c\u030clanka"]
)
def test_search_ignores_case_and_accents(desk, words):
    assert listed(desk, f"q={words}") == ["tp-both"]


@pytest.mark.parametrize("words", ["%25", "_", "'", "%5C"])
def test_search_takes_signs_as_text(desk, words):
    assert listed(desk, f"q={words}") == []


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("split=train", ["in-train"]),
        ("reference=M_Negative", ["tp-one", "fn"]),
        ("reference=-", ["unreferenced"]),
        ("coder_label=M_Negative", ["tp-both", "fp-one"]),
        ("disagree=no&split=validation", ["fp-both", "fn"]),
        ("sent=no", ["fn", "tn", "unreferenced"]),
        ("sent=-", ["in-test"]),
        ("reviewed=yes", ["tp-one", "tn"]),
        ("disputed=yes", ["tn"]),
        ("cell=fp", ["fp-both", "fp-one"]),
        ("cell=fp&threshold=1", ["fp-both"]),
        ("cell=fn&cell=tn", ["fn", "tn"]),
        ("cell=fp&q=one", ["fp-one"]),
        ("cause=too_few_coders", ["in-test"]),
        ("split=validation&sent=yes&sort=score", ["tp-one", "fp-one", "tp-both", "fp-both"]),
        ("split=validation&sent=no&sort=-reference", ["tn", "fn", "unreferenced"]),
        ("sent=no&sort=-record_id", ["unreferenced", "tn", "fn"]),
    ],
)
def test_filters_and_sorting_come_from_the_url(desk, query, expected):
    confirm_sentence(desk.actor("reviewer"), sentence_id=desk.id("tp-one"))
    desk.object("tn", "Negative")
    assert listed(desk, query) == expected


def test_an_earlier_cell_lists_the_sentences_that_were_in_it(desk):
    head = desk.corpus.head
    desk.decide(desk.object("fp-both", "Negative"))
    desk.add([record("later", "Negative Negative", "Positive")])
    assert listed(desk, "cell=fp") == ["fp-one", "later"]
    assert listed(desk, f"cell=fp&as_of={head}") == ["fp-both", "fp-one"]
    assert listed(desk, f"cell=fp&q=both&as_of={head}") == ["fp-both"]


@pytest.mark.parametrize("sort", ["", "score", "-text"])
def test_pages_hold_every_sentence_once(db, sort):
    labels = ["Negative Negative", "Negative Positive", "Positive Positive"]
    desk = Desk.with_small_corpus([record(f"{n:03d}", labels[n % 3]) for n in range(100)])
    ids = [each for page in range(1, 5) for each in listed(desk, f"sort={sort}&page={page}")]
    key = {"": int, "score": lambda each: (-(int(each) % 3), each), "-text": lambda each: -int(each)}[sort]
    assert ids == sorted((f"{n:03d}" for n in range(100)), key=key)


def test_an_attribute_is_matched_exactly(db):
    values = {"upper": (("g", "F"),), "lower": (("g", "f"),), "other": (("xg", "F"),), "none": ()}
    desk = Desk.with_small_corpus([record(name, attributes=pairs) for name, pairs in values.items()])
    assert listed(desk, "attribute=g&value=F") == ["upper"]
    assert listed(desk, "attribute=g&value=not recorded") == ["other", "none"]


@pytest.mark.parametrize("query", ["reference=Nope", "disagree=maybe", "batch=x", "threshold=2", "q=%00"])
def test_an_unknown_filter_is_refused_rather_than_ignored(desk, query):
    assert desk.client("reviewer").get(f"{desk.url('sentences')}?{query}").status_code == 422
