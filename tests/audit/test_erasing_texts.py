import pytest
from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.utils.http import urlencode

from annotations.actions.audit import erasures
from annotations.actions.audit.erasures import erase_text
from annotations.actions.audit.redactions import redact_rule
from annotations.actions.disputes.reviews import confirm_sentence
from annotations.actions.importing.imports import import_batch
from annotations.actions.importing.withdrawals import withdraw_import
from annotations.actions.rules.rules import publish_rule
from annotations.codebook.drafts import draft_of
from annotations.models import Action, Batch, Entry, Remark, Rule, Sentence, SpotCheck
from annotations.problems import Problem
from annotations.queries.coding.pool import Pool
from annotations.queries.disputes.review_queue import awaiting_review
from annotations.queries.importing.leakage import leakage_of
from annotations.queries.spot_checks.items import to_code
from annotations.refusals import Conflict, Invalid, NotAllowed, NotFound
from tests.builders import questions, spot_checks
from tests.desk import SMALL, Desk, command, dataset, record

SECRET = "Zdravko Quixote lives at Vlaška 77."
PRIVATE = record(
    "private",
    "Negative Negative",
    "Negative",
    text=SECRET,
    attributes=(("speaker", "Wojciech"),),
    context=(("before", "Asked by Xaver"),),
)
OTHERS = [
    record("twin", text=SECRET.upper()),
    record("next", context=(("before", f"He said: {SECRET} Then he left."),)),
]


@pytest.fixture
def desk(db, settings, tmp_path):
    settings.HOME = tmp_path
    return Desk.with_small_corpus([*SMALL, PRIVATE])


def erase(desk, *record_ids, by="admin", reason="Asked for.", **choices):
    return erase_text(desk.actor(by), record_ids=record_ids or ["private"], reason=reason, **choices)


def publish_example(desk, example):

    draft = draft_of(desk.corpus.rule.codebook)
    draft["labels"][0]["examples"] = [*draft["labels"][0]["examples"], example]
    publish_rule(desk.actor(), draft=draft, reason="An example.")


def test_text_context_and_attributes_leave_every_view_at_every_entry(desk, tmp_path):
    admin, before, cells = desk.client("admin"), desk.corpus.head, desk.cells()
    command("export_audit", "desk", "-o", tmp_path / "earlier.csv")

    def shown():
        pages = [desk.url("sentence", desk.id("private")), desk.url("subgroups") + "?attribute=speaker"]
        pages += [
            f"{url}?as_of={before}" for url in (desk.url("sentences"), desk.url("export_labels", "csv"))
        ]
        texts = [admin.get(page).getvalue().decode() for page in pages]
        return [*texts, desk.api("admin", "sentences/private").text]

    assert all("Wojciech" in page or "Quixote" in page for page in shown())
    erase(desk)
    assert not [word for word in ("Quixote", "Wojciech", "Xaver") for page in shown() if word in page]
    assert desk.api("admin", "sentences?q=quixote").json()["items"] == []
    assert desk.cells() == cells
    assert "It extends" in command("verify_audit", "desk", "--against", tmp_path / "earlier.csv")
    assert "were erased in entry" in shown()[0]


def test_labels_leave_the_figures_only_from_the_erasure_on(desk):
    before = desk.corpus.head
    erase(desk, keep_labels=False)
    assert desk.cells() == (2, 2, 1, 1)
    assert (desk.see("private").codings, desk.see("private", before).standing.cell) == ((), "tp")
    assert desk.faults() == []


def test_it_holds_under_every_question(db):
    desk = questions.complaints()
    for coder in ("coder", "coder2"):
        desk.code("a", desk.reading().question.labels[0].name, by=coder)
    erase(desk, "a", keep_labels=False)
    states = [seen.standing.state for seen in desk.see("a").under_every_question]
    assert [(state.erased, state.labels, state.reference) for state in states] == [(True, (), "")] * 3
    assert (len(Pool(desk.corpus, "coder")), desk.faults()) == (1, [])


def test_an_erased_sentence_is_handed_to_nobody(desk):
    desk.add([record("uncoded")])
    waiting, to_label = len(awaiting_review(desk.reading())), len(Pool(desk.corpus, "coder"))
    erase(desk, "private", "uncoded")
    assert len(awaiting_review(desk.reading())) == waiting - 1
    assert len(Pool(desk.corpus, "coder")) == to_label - 1
    with pytest.raises(Conflict, match="erased"):
        confirm_sentence(desk.actor("reviewer"), sentence_id=desk.id("private"))
    with pytest.raises(Conflict, match="erased"):
        desk.code("uncoded", "Negative")
    assert desk.faults() == []


def test_no_import_brings_it_back_under_any_id(desk):
    erase(desk, keep_labels=False)
    again = desk.add([*SMALL, PRIVATE, PRIVATE._replace(record_id="renamed"), record("new")])
    assert (again.counts["erased"], again.counts["sentences"]) == (2, 1)
    assert not Sentence.objects.filter(text__contains="Quixote").exists()
    assert (desk.see("private").codings, desk.faults()) == ((), [])


@pytest.mark.parametrize("withdrawn_only", [True, False])
def test_it_reaches_a_withdrawn_sentence_whose_id_was_used_again(desk, withdrawn_only):
    wrong = record("again", "Negative", text="Xaver’s number is 555 0101.")
    withdraw_import(desk.actor(), number=desk.add([wrong]).entry.number, reason="The wrong file.")
    desk.add([record("again", text="Corrected.")])
    erase(desk, "again", withdrawn_only=withdrawn_only)
    texts = Sentence.objects.filter(record_id="again").order_by("id").values_list("text", flat=True)
    assert list(texts) == ["[erased]", "Corrected." if withdrawn_only else "[erased]"]
    assert desk.add([wrong._replace(record_id="third")]).counts["erased"] == 1
    assert desk.faults() == []


def test_erased_sentences_are_no_leak_between_splits(desk):
    erase(desk, "in-train", "in-test")
    assert not leakage_of(desk.reading()).found


@pytest.mark.parametrize("tampered_first", [True, False])
def test_an_erasure_hides_no_tampering(desk, tampered_first):
    steps = [lambda: erase(desk), lambda: Sentence.objects.filter(record_id="tn").update(document="other")]
    for step in reversed(steps) if tampered_first else steps:
        step()
    assert desk.faults() == ["Entry 2: the stored sentences are not the ones that it recorded."]


def test_an_erasure_that_overtakes_another_is_in_its_seal(desk, monkeypatch):
    def meanwhile():
        monkeypatch.undo()
        erase(desk, "tn")

    monkeypatch.setattr(erasures, "clear_leftovers", meanwhile)
    erase(desk)
    assert (Sentence.objects.filter(text="[erased]").count(), desk.faults()) == (2, [])


def test_a_refused_or_failed_erasure_changes_nothing(desk, monkeypatch):
    head = desk.corpus.head
    for refusal, wrong in (
        (Invalid, {"reason": " "}),
        (Invalid, {"reason": f"It says {SECRET.lower()}"}),
        (NotAllowed, {"by": "auditor"}),
    ):
        with pytest.raises(refusal):
            erase(desk, **wrong)
    with pytest.raises(NotFound, match="typo"):
        erase(desk, "private", "typo")
    monkeypatch.setattr(erasures, "strike_from_scraps", lambda words: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        erase(desk)
    assert (desk.corpus.head, desk.see("private").text, desk.faults()) == (head, SECRET, [])


@pytest.fixture
def quoted(desk):
    desk.add(OTHERS)
    desk.object("tn", "Negative", text=f"Compare “{SECRET[:-1]}”.")
    publish_example(desk, SECRET)
    return desk


def test_a_preview_points_out_where_else_the_text_stands(quoted):
    head = quoted.corpus.head
    found = quoted.api("admin", "erasures/preview", {"record_ids": ["private"]}).json()
    effect = found.pop("effect")
    places = {
        "same_text": ["twin"],
        "in_context": ["next"],
        "in_reasons": [head - 1],
        "in_rule_versions": [2],
    }
    assert found == places
    assert command("erase_text", "desk", "private", "--dry-run").splitlines()[:-1] == effect
    assert "Labels and references that stay in the figures: 3." in effect
    assert quoted.corpus.head == head


def test_quotations_go_only_when_asked(quoted):
    erase(quoted, "twin")
    assert "Quixote" in quoted.see("next").context[0][1]
    command("erase_text", "desk", "private", "--reason", "Asked for.", "--remove-quotes")
    assert quoted.see("next").context == (("before", "He said: [erased]. Then he left."),)
    assert "Quixote" not in str([*Remark.objects.values(), *Rule.objects.values(), *Entry.objects.values()])
    assert quoted.faults() == []
    with pytest.raises(CommandError, match="already erased"):
        command("erase_text", "desk", "private", "--reason", "Again.")


def test_the_page_shows_the_effect_and_a_double_click_erases_once(quoted):
    admin = quoted.client("admin")
    first = admin.get(quoted.url("erase"), {"record_id": "private"})
    [(_twin, with_twin)] = first.context["same_text"]
    url = quoted.url("erase") + with_twin
    assert admin.post(url, {"text": ""}).context["form"].errors.keys() == {"text"}
    form = {"text": "Asked for.", "request_key": "one", "drop_labels": "on", "remove_quotes": "on"}
    assert [admin.post(url, form).status_code for _click in range(2)] == [302, 302]
    erased = Entry.objects.filter(action=Action.TEXT_ERASED).order_by("number")
    assert [(each.record_id, each.facts["keeps_labels"]) for each in erased] == [
        ("private", False),
        ("twin", False),
    ]
    assert admin.get(url).status_code == 409


def test_the_api_erases_once_for_one_key(desk):
    body, key = {"record_ids": ["private", "tn"], "reason": "Asked for."}, {"Idempotency-Key": "k"}
    first, second = (desk.api("admin", "erasures", body, key) for _try in range(2))
    assert (first.status_code, first.json()) == (201, second.json())
    assert desk.api("admin", "erasures", body).status_code == 409


def test_it_leaves_a_passports_notes_and_a_kept_draft(desk):

    noted = dataset([record("new")])
    noted.notes.append(Problem("Such as %(value)s", {"value": SECRET}))
    import_batch(None, "desk", noted)
    session = desk.client("admin").session
    session["draft"] = {"form": urlencode({"text": f"See {SECRET}", "label": "no"})}
    session.save()
    erase(desk)
    assert "Quixote" not in str(list(Batch.objects.values()))
    assert Session.objects.get().get_decoded()["draft"] == {"form": "text=See+%5Berased%5D.&label=no"}
    assert desk.faults() == []


def test_a_spot_check_drawn_by_an_erased_attribute_verifies_and_keeps_its_weights(db):
    alone = record("alone", "Positive Positive", "Positive", attributes=(("region", "Quixotia"),))
    desk = Desk.with_small_corpus([*spot_checks.REGIONS, alone])
    spot_checks.draw(desk, stratified_by="attribute:region")
    awaiting = len(to_code(desk.actor("coder")))
    undrawn = next(f"north-{n}" for n in range(30) if f"north-{n}" not in spot_checks.drawn(desk))
    for record_id in ("alone", undrawn):
        erase(desk, record_id)
        assert desk.faults() == []
    assert SpotCheck.objects.get().strata == [["[erased]", 1], ["north", 30], ["south", 10]]
    assert "Quixotia" not in str(list(Entry.objects.values()))
    assert len(to_code(desk.actor("coder"))) == awaiting - 1
    spot_checks.draw(desk, size=100)
    assert (len(spot_checks.drawn(desk, 2)), desk.faults()) == (39, [])


def test_a_passage_leaves_every_version_of_the_rule(desk):
    publish_example(desk, f"As in: {SECRET}")
    publish_example(desk, "Another.")
    admin, url = desk.client("admin"), desk.url("redact_rule")
    assert admin.post(url, {"passage": "Nowhere"}).context["form"].errors.keys() == {"passage"}
    places = admin.post(url, {"passage": "Zdravko Quixote"}).context["places"]
    assert places == {"As in: [erased] lives at Vlaška 77.": [2, 3]}
    admin.post(url, {"passage": "Zdravko Quixote", "text": "A name.", "confirmed": "yes"})
    redact_rule(desk.actor(), passage="Vlaška 77", reason="An address.")
    for version in (2, 3):
        assert "As in: [erased] lives at [erased]." in admin.get(desk.url("rule", version)).text
    assert (desk.faults(), admin.get(desk.url("trail")).status_code) == ([], 200)
    Rule.objects.filter(version=2).update(content=Rule.objects.get(version=3).content)
    assert "stored rules are not" in desk.faults()[0]
