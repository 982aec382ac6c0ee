"""A crowd has nearly a state for each sentence. Its outlines give the same answers, from few rows."""

from collections import Counter
from random import Random

import pytest
from django.db import connection
from django.db.models import F

from annotations.actions.audit.erasures import erase_text
from annotations.actions.corpora.settings import set_coders_per_sentence
from annotations.actions.importing.imports import NewCorpus, import_batch
from annotations.actions.importing.withdrawals import withdraw_import
from annotations.actions.rules.policies import publish_policy
from annotations.actions.rules.rules import publish_rule
from annotations.codebook.drafts import codebook_from_draft, draft_of
from annotations.formats.dataset import Record
from annotations.models import Batch, StateGroup, Summary
from annotations.models.summary import Outline, unpack_state
from annotations.queries import tallies
from annotations.queries.audit.verification import faults_in
from annotations.queries.coding import stages
from annotations.queries.corpora import sentences
from annotations.queries.corpora.filters import Filters
from annotations.queries.corpora.progress import stages_of
from annotations.queries.corpora.sentences import Selection
from annotations.queries.figures.confusion import confusion, confusion_from, table_of
from annotations.queries.figures.sensitivity import variants
from annotations.refusals import Invalid
from annotations.web.corpora import sentence_list
from tests.builders.predictions import predict
from tests.builders.questions import answer, complaints
from tests.desk import Desk, dataset, record

LABELS = [f"l{number}" for number in range(12)]
RULE = {
    "labels": [{"name": name, "group": f"g{at // 3}"} for at, name in enumerate(LABELS)],
    "target": LABELS[:4],
}


def add_crowd(desk, numbers, *, most_coders=5, least_coders=0):
    random, records = Random(numbers.start), []
    for number in numbers:
        truth = random.choice(LABELS[3:5])
        coders = random.sample("abcdefgh", random.randint(least_coders, most_coders))
        labels = tuple((coder, random.choice([truth] * 6 + LABELS)) for coder in sorted(coders))
        reference = truth if random.random() < 0.8 else ""
        text = " ".join(random.choices(["same start", "same end", "other"], k=3))
        path = "imported" if reference else ""
        records.append(
            Record(f"r{number}", text, split="train", labels=labels, reference=reference, path=path)
        )
    import_batch(None, desk.slug, dataset(records), NewCorpus(codebook_from_draft(RULE)))


@pytest.fixture
def crowd(db):
    desk = Desk()
    add_crowd(desk, range(150))
    add_crowd(desk, range(150, 300))
    desk.seat_the_cast()
    return desk


def one_by_one(reading):
    return [seen for rows in Selection(reading).stream() for seen in rows]


def ids(selection):
    return [seen.id for seen in selection[:]]


def assert_outlines_tell_the_same(reading):
    everyone = one_by_one(reading)
    asked = [
        {"coder_label": "l3", "disagree": True},
        {"coder_label": "l9"},
        {"unanimous_label": "l4"},
        {"batch": everyone[-1].standing.state.batch, "sent": "yes"},
        {"shared": False},
        {"cause": "no_reference"} if reading.model else {"score": 0.5},
    ]
    selections = [Filters(**each).select(reading) for each in asked]
    for selection in (*selections, stages.awaiting_recoding(reading)):
        assert ids(selection) == [seen.id for seen in everyone if selection.accepts(seen.standing)]
    waiting = stages.awaiting_reconciliation(reading)
    ranked = sorted(
        (waiting.rank(seen.standing), seen.id) for seen in everyone if waiting.accepts(seen.standing)
    )
    assert ids(waiting) == [pk for _rank, pk in ranked]
    assert confusion(reading, "all") == confusion_from(reading, tallies.tallies(reading), "all")


def redefine(desk, label, **change):
    draft = draft_of(desk.corpus.rule.codebook)
    draft["labels"][label] |= {"definition": "Read it anew.", **change}
    publish_rule(desk.actor(), draft=draft, reason="It was unclear.")


def vote_for(desk, votes):
    publish_policy(
        desk.actor(), votes=votes, min_coders=3, threshold=0.4, model="", purpose="P.", reason="R."
    )


def test_outlines_tell_the_same_as_the_sentences_at_every_entry_and_under_every_rule(crowd, monkeypatch):
    monkeypatch.setattr(sentences, "MOST_GROUPS_NAMED", 20)
    entries = []
    for step in (
        lambda: crowd.code("r1", "l9"),
        lambda: vote_for(crowd, LABELS[2:7]),
        lambda: crowd.decide(crowd.object("r2", "l8")),
        lambda: erase_text(crowd.actor(), record_ids=["r3"], reason="Asked for."),
        lambda: withdraw_import(crowd.actor(), number=Batch.objects.latest("id").entry, reason="Wrong file."),
        lambda: vote_for(crowd, LABELS[:4]),
        lambda: set_coders_per_sentence(crowd.actor(), coders=3),
        lambda: redefine(crowd, 4, meaning_changed=True),
    ):
        step()
        entries.append(crowd.corpus.head)
        for entry in {entries[0], entries[-1]}:
            assert_outlines_tell_the_same(crowd.reading(entry))
        assert list(faults_in(crowd.corpus)) == []


def test_each_variant_is_the_table_of_its_reading(crowd):
    for variant in variants(crowd.reading(), "all", "both"):
        exact = ((tally.standing, tally.sentences) for tally in tallies.tallies(variant.reading))
        assert variant.table == table_of(variant.reading, exact)


def test_rewording_a_rule_rewrites_no_summary(crowd):
    before = list(Summary.objects.order_by("id").values_list("outline"))
    redefine(crowd, 4, meaning_changed=False)
    assert list(Summary.objects.order_by("id").values_list("outline")) == before


@pytest.mark.parametrize(
    "edit",
    [
        lambda: Outline.objects.filter(pk=Outline.objects.earliest("id").pk).update(count=F("count") + 1),
        lambda: Outline.objects.update(packed=Outline.objects.earliest("id").packed),
        lambda: StateGroup.objects.update(chosen=""),
        lambda: Summary.objects.update(outline=Outline.objects.earliest("id")),
    ],
)
def test_the_audit_finds_an_edited_outline(desk, edit):
    edit()
    assert ["outlines" in str(fault) for fault in faults_in(desk.corpus)] == [True]


EVERYDAY = """
    sentences/ sentences/?coder_label=l3 sentences/?disagree=yes&sort=reference sentences/?sort=text
    review/ reconciliation/ second-look/ coding/ confusion/ thresholds/ history/ monitoring/ passport/
""".split()  # noqa: SIM905


def test_no_everyday_page_reads_the_states_of_a_crowd_even_in_a_new_process(db):
    desk = Desk()
    add_crowd(desk, range(1500), least_coders=5)
    desk.seat_the_cast()
    assert StateGroup.objects.count() > 8 * Outline.objects.count()
    clients = {name: desk.client(name) for name in ("both", "coder")}
    for page in ["", *EVERYDAY]:
        tallies._kept.cache_clear()
        unpack_state.cache_clear()
        client = clients["coder" if page == "coding/" else "both"]
        assert client.get(desk.url("overview") + page).status_code == 200
        assert unpack_state.cache_info().misses <= Outline.objects.count() + 60, page


def test_more_imports_of_the_same_kinds_add_no_outline(desk):
    desk.add([record("first", "Negative Positive", "Negative")])
    before = Outline.objects.count()
    desk.add([record("second", "Negative Positive", "Negative")])
    assert Outline.objects.count() == before


@pytest.mark.parametrize("sort", ["text", "-text", "record_id", "-record_id"])
def test_every_page_of_a_sorted_list_is_in_order(crowd, sort):
    reading = crowd.reading()
    listed = Filters().select(reading, sort)
    expected = sorted(
        one_by_one(reading),
        key=lambda seen: (getattr(seen, sort.lstrip("-")), seen.id),
        reverse=sort[0] == "-",
    )
    pages = [seen.id for start in range(0, 300, 70) for seen in listed[start : start + 70]]
    assert pages == [seen.id for seen in expected]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_list_by_a_models_score_ends_with_the_unscored_and_the_withheld(desk, sign):
    predict(desk, {"tn": 0.9, "fn": 0.2, "tp-one": 0.2, "fp-one": 0.7, "in-train": 0.1, "in-test": 0.5})
    reading = desk.reading(model="tone")
    listed = Filters().select(reading, "score" if sign > 0 else "-score")
    expected = sorted(
        one_by_one(reading), key=lambda s: (s.predicted is None, sign * (s.predicted or 0), s.id)
    )
    assert [seen.id for start in range(0, 9, 2) for seen in listed[start : start + 2]] == [
        s.id for s in expected
    ]


@pytest.mark.parametrize("asked", [{"disagree": True}, {"sent": "no"}, {"coder_label": "l3", "sent": "yes"}])
def test_walking_an_index_lists_the_same_as_gathering_and_sorting(crowd, monkeypatch, asked):
    predict(crowd, {f"r{number}": number % 11 / 10 for number in range(280)})
    scored_at = crowd.corpus.head
    crowd.code("r3", "l9")

    def pages():
        return [
            [seen.id for seen in listed[span]]
            for as_of in (None, scored_at)
            for sort in ("", "text", "-text", "-record_id", "score", "-score")
            for listed in [Filters(**asked).select(crowd.reading(as_of, model="tone"), sort)]
            for span in (slice(5), slice(5, 12), slice(-5, None))
        ]

    gathered = pages()
    monkeypatch.setattr(sentences, "MOST_GATHERED", 0)
    assert pages() == gathered


def test_only_a_list_that_asks_for_a_models_output_counts_it(crowd):
    predict(crowd, {f"r{number}": number % 11 / 10 for number in range(280)})
    reading = crowd.reading(model="tone")
    assert_outlines_tell_the_same(reading)
    with pytest.raises(Invalid, match="score_from"):
        Filters(score=0.5).select(reading)
    for asked, counts_it in (
        ({"disagree": True}, False),
        ({"coder_label": "l5"}, False),
        ({"cell": ["fp"]}, True),
    ):
        counted = Filters(**asked).select(reading).tallies
        assert any(tally.standing.has_output for tally in counted) == counts_it


def test_a_search_is_counted_in_steps_or_whole_when_asked(crowd, monkeypatch):
    monkeypatch.setattr(sentence_list, "PAGES_COUNTED", 2)
    hits = [seen.id for seen in one_by_one(crowd.reading()) if "other" in seen.text]

    def get(query):
        return crowd.client("both").get(crowd.url("sentences") + "?q=other" + query)

    assert "More than 60 of 300" in get("").text
    assert [row.record.id for row in get("&page=5").context["table"].page] == hits[120:150]
    for whole in (get("&count=all"), get("&page=99")):
        assert f"{len(hits)} of 300" in whole.text
        assert "More than" not in whole.text


def test_the_stages_of_several_questions_follow_the_moves_without_a_pass(db):
    desk, passes = complaints("abc"), Counter()

    def note(execute, sql, *rest):
        passes["DISTINCT" in sql] += 1
        return execute(sql, *rest)

    assert stages_of(desk.reading()).coding.left == 3
    for left, coder in ((3, "coder"), (2, "coder2")):
        answer(desk, "a", coder, tone="calm", reply="no")
        with connection.execute_wrapper(note):
            assert stages_of(desk.reading()).coding.left == left
    assert not passes[True]
