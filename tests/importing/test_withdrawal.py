"""After a withdrawal the corpus reads as if the import had not happened, and earlier entries as they did."""

from collections import Counter

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.utils import timezone

from annotations.actions.classifiers.predictions import import_predictions
from annotations.actions.coding.labels import undo_label
from annotations.actions.corpora.settings import set_coders_per_sentence
from annotations.actions.disputes.notices import issue_notice
from annotations.actions.disputes.objections import appeal_decision
from annotations.actions.disputes.reviews import confirm_sentence
from annotations.actions.importing import withdrawals
from annotations.actions.rules.policies import publish_policy
from annotations.actions.spot_checks.drawing import draw_spot_check
from annotations.formats.dataset import Predictions
from annotations.models import Batch, Corpus, Notice
from annotations.permissions import require_live
from annotations.queries.coding.pool import Pool
from annotations.queries.corpora.timeline import timeline
from annotations.queries.figures.cell_changes import CellChanges
from annotations.queries.figures.history import history
from annotations.queries.importing.withdrawal_effect import WithdrawalEffect
from annotations.queries.reading import reading_of
from annotations.queries.spot_checks.estimates import SpotResult
from annotations.queries.spot_checks.frames import Design
from annotations.queries.spot_checks.items import items_of, spot_check_in
from annotations.refusals import Conflict, Invalid, NotFound
from tests.desk import SMALL, command, record

FIRST = 2
WRONG = [
    record("w-sent", "Negative Negative", "Positive", text="A misplaced sentence."),
    record("w-unsent", "Positive Positive", "Positive", text="Another misplaced sentence."),
    record("w-raw", text="A third misplaced sentence."),
]
PAGES = [
    "overview",
    "sentences",
    "confusion",
    "agreement",
    "history",
    "monitoring",
    "report",
    "review_queue",
    "inbox",
    "cell_changes",
    "batch_shift",
    "label_table",
    "subgroups",
    "thresholds",
    "second_look",
    "reconciliation",
    "objections",
    "notices",
    "passport",
    "models",
    "policies",
    "rules",
    "spot_checks",
    "coding",
]


@pytest.fixture
def superuser(desk):
    User.objects.create_superuser("root")
    return desk.client("root")


def withdraw(desk, number, **how):
    return withdrawals.withdraw_import(desk.actor("admin", **how), number=number, reason="The wrong file.")


def export(desk, tmp_path, *flags):
    command("export_labels", "desk", "-o", tmp_path / "labels.csv", *flags)
    return (tmp_path / "labels.csv").read_text()


def reference(desk, record_id):
    standing = desk.see(record_id).standing
    return standing.reference and (standing.reference.name, standing.state.path)


def labelled(record_id, **labels):
    text = next(each.text for each in SMALL if each.record_id == record_id)
    return record(record_id, text=text)._replace(labels=tuple(labels.items()))


def score(desk, **scores):
    rows = [(record_id, value, 1) for record_id, value in scores.items()]
    return import_predictions(desk.actor("admin"), Predictions("m", "score", rows, []))


def route_by(desk, model, threshold):
    votes = ["Negative", "M_Negative"]
    terms = {"min_coders": 2, "threshold": threshold, "purpose": "p", "reason": "r"}
    publish_policy(desk.actor("admin"), votes=votes, model=model, **terms)


def work_on_the_wrong_file(desk):
    number = desk.add(WRONG, name="wrong.csv").entry.number
    desk.code("w-raw", "Negative")
    confirm_sentence(desk.actor("reviewer"), sentence_id=desk.id("w-sent"))
    desk.decide(desk.object("w-sent", "Negative"))
    desk.object("w-unsent", "Negative")
    issue_notice(desk.actor("admin"), sentence_id=desk.id("w-sent"), contact="A reader")
    draw_spot_check(desk.actor("admin"), design=Design(size=50, seed=1, split="all", stratified_by="batch"))
    return number


def test_its_sentences_and_the_work_on_them_leave_every_page(desk, superuser):
    before, to_code = desk.cells(), len(Pool(desk.corpus, "coder2"))
    number = work_on_the_wrong_file(desk)
    pk = desk.id("w-sent")
    withdraw(desk, number)

    assert (desk.cells(), len(Pool(desk.corpus, "coder2"))) == (before, to_code)
    for url in (*map(desk.url, PAGES), desk.url("sentences") + "?q=misplaced", desk.url("spot_check", 1)):
        response = superuser.get(url, follow=True)
        assert response.status_code == 200, url
        assert "misplaced sentence" not in response.text, url
    assert desk.api("admin", "objections").json()["items"] == []
    assert desk.api("admin", "sentences/w-sent").status_code == 404
    with pytest.raises(NotFound):
        confirm_sentence(desk.actor("reviewer2"), sentence_id=pk)
    with pytest.raises(NotFound):
        require_live(Notice.objects.get())
    assert desk.faults() == []


def test_a_spot_check_becomes_one_of_the_sentences_that_stay(desk):
    withdraw(desk, work_on_the_wrong_file(desk))
    check = spot_check_in(desk.corpus, 1)
    result = SpotResult(check, desk.reading(), items_of(desk.corpus, check))
    assert (len(result.items), [row.size for row in result.strata], result.sent) == (3, [3], 5)


def test_exports_are_those_of_before_the_import_and_earlier_entries_keep_theirs(desk, tmp_path):
    def rows(*flags):
        return [line.split(",")[:8] for line in export(desk, tmp_path, *flags).splitlines()]

    without = rows()
    number = desk.add([*WRONG, labelled("tn", a="Negative", z="Negative")]).entry.number
    with_it, cells = rows(), desk.cells()
    entry = withdraw(desk, number).number

    assert rows() == without != with_it
    assert rows("--as-of", number) == with_it
    assert [(point.entry, point.cells) for point in history(desk.corpus, "validation")] == [
        (FIRST, (2, 2, 1, 1)),
        (number, cells),
        (entry, (2, 2, 1, 1)),
    ]
    changes = CellChanges(desk.reading(number), desk.reading(), "validation")
    assert [(each.seen.record_id, each.was, each.now, each.steps[-1].mover) for each in changes[:9]] == [
        ("tn", "fp", "tn", "withdrawal"),
        ("w-sent", "fp", "none", "withdrawal"),
        ("w-unsent", "tn", "none", "withdrawal"),
    ]


def test_the_corrected_file_imports_under_the_same_ids_without_their_past(desk, superuser):
    withdraw(desk, work_on_the_wrong_file(desk))
    arrival = desk.add([each._replace(text=f"Right {each.record_id}.") for each in WRONG]).entry

    seen = desk.see("w-sent")
    assert (seen.text, seen.standing.state.reviewed) == ("Right w-sent.", False)
    assert [event.entry for event in timeline(seen)] == [arrival]
    with pytest.raises(Conflict):
        undo_label(desk.actor("coder"), sentence_id=desk.id("w-raw"))
    desk.decide(desk.object("w-sent", "M_Negative"))
    assert score(desk, **{"w-sent": 0.9}).entry
    for page in PAGES:
        assert superuser.get(desk.url(page), follow=True).status_code == 200, page
    assert desk.faults() == []


def test_the_only_import_can_be_withdrawn_and_imported_again(desk, superuser):
    draw_spot_check(desk.actor("admin"), design=Design(size=2, seed=1, split="all"))
    withdraw(desk, FIRST)
    assert desk.cells() == (0, 0, 0, 0)
    for url in (*map(desk.url, PAGES), desk.url("spot_check", 1), "/"):
        assert superuser.get(url, follow=True).status_code == 200, url
    assert desk.add(SMALL).counts["sentences"] == len(SMALL)
    assert desk.cells() == (2, 2, 1, 1)
    assert desk.faults() == []


@pytest.mark.parametrize("order", [1, -1])
def test_two_imports_of_labels_are_withdrawn_in_either_order(desk, order):
    numbers = [
        desk.add([labelled("tn", a=label)._replace(reference=label)]).entry.number
        for label in ("Negative", "N_Neutral")
    ][::order]
    withdraw(desk, numbers[0])
    assert reference(desk, "tn") == ("N_Neutral" if order == 1 else "Negative", "imported")
    withdraw(desk, numbers[1])
    assert reference(desk, "tn") == ("Positive", "two_coders")
    assert desk.see("tn").codings == desk.see("tn", FIRST).codings
    assert desk.faults() == []


def test_an_agreement_with_a_withdrawn_label_goes(desk):
    desk.add([record("raw")])
    number = desk.add([record("raw", "Negative")], has_references=False).entry.number
    desk.code("raw", "Negative")
    assert reference(desk, "raw") == ("Negative", "coders_agreed")
    withdraw(desk, number)
    assert (reference(desk, "raw"), [each.coder for each in desk.see("raw").codings]) == (None, ["coder"])
    assert desk.faults() == []


@pytest.mark.parametrize("in_the_way", [record("raw", "Positive"), record("raw", reference="Positive")])
def test_an_agreement_that_the_import_stood_in_the_way_of_comes(desk, in_the_way):
    desk.add([record("raw")])
    number = desk.add([in_the_way]).entry.number
    for coder in ("coder", "coder2"):
        desk.code("raw", "Negative", by=coder)
    withdraw(desk, number)
    assert reference(desk, "raw") == ("Negative", "coders_agreed")
    assert desk.faults() == []


@pytest.mark.parametrize("reversed_first", [True, False])
def test_a_correction_stands_and_its_reversal_does_not_bring_the_import_back(desk, reversed_first):
    def reverse():
        appeal_decision(desk.actor("reviewer2"), objection_id=case, justification="j")
        desk.decide(case, "rejected", by="adjudicator2")

    number = desk.add([labelled("tn")._replace(reference="Negative")]).entry.number
    case = desk.decide(desk.object("tn", "N_Neutral")).objection
    if reversed_first:
        reverse()
    withdraw(desk, number)
    if not reversed_first:
        assert reference(desk, "tn") == ("N_Neutral", "objection")
        reverse()
    assert reference(desk, "tn") == ("Positive", "two_coders" if reversed_first else "appeal")
    assert desk.faults() == []


def test_withdrawn_predictions_give_way_to_the_version_and_policy_before(desk):
    first = score(desk, tn=0.9).entry.number
    route_by(desk, "m", 0.8)
    second = score(desk, fn=0.9).entry.number
    route_by(desk, "m", 0.3)
    routed = desk.corpus.head

    withdraw(desk, second)
    assert (desk.reading().model.full_name, desk.reading().threshold) == ("m@1", 0.8)
    assert desk.cells(model="m") == (0, 1, 0, 0)
    withdraw(desk, first)
    assert (desk.reading().model, desk.cells()) == (None, (2, 2, 1, 1))
    with pytest.raises(NotFound):
        desk.reading(model="m")
    assert reading_of(desk.corpus, routed).model.full_name == "m@2"
    assert score(desk, fn=0.9).model.full_name == "m@3"
    assert desk.faults() == []


def test_the_preview_lists_the_work_and_later_work_refuses_it(desk):
    number = work_on_the_wrong_file(desk)
    desk.code("tn", "Positive")
    effect = WithdrawalEffect(desk.corpus, number)
    assert Counter(effect.work_by_action) == Counter(
        sentence_coded=1,
        review_confirmed=1,
        objection_filed=2,
        objection_upheld=1,
        notice_issued=1,
        spot_check_drawn=1,
    )
    late = desk.code("w-raw", "Negative", by="coder2")
    with pytest.raises(Conflict):
        withdraw(desk, number, seen_entry=late.number - 1)


def test_what_cannot_be_withdrawn_is_refused(desk):
    with pytest.raises(Invalid):
        withdrawals.withdraw_import(desk.actor("admin"), number=FIRST, reason=" ")
    for number in (1, 0, 10**30):
        with pytest.raises(NotFound):
            withdraw(desk, number)
    running = Batch.objects.create(corpus=desk.corpus, heartbeat=timezone.now())
    with pytest.raises(Conflict, match="is running"):
        withdraw(desk, FIRST)
    running.delete()
    withdraw(desk, FIRST)
    with pytest.raises(Conflict, match="already withdrawn"):
        withdraw(desk, FIRST)


def test_a_failure_at_the_last_step_leaves_no_trace(desk, monkeypatch):
    number = desk.add([*WRONG, labelled("tn", a="Negative")]).entry.number
    cells = desk.cells()
    monkeypatch.setattr(withdrawals, "groups_of_batch", None)
    with pytest.raises(TypeError):
        withdraw(desk, number)
    assert (desk.corpus.head, desk.cells(), desk.faults()) == (number, cells, [])


@pytest.mark.parametrize("also_a_setting", [False, True])
def test_work_that_comes_in_while_a_withdrawal_is_worked_out_counts(desk, monkeypatch, also_a_setting):
    def write_after_others(*arguments, **named):
        for coder in ("coder", "coder2"):
            desk.code("raw", "Negative", by=coder)
        if also_a_setting:
            set_coders_per_sentence(desk.actor("admin"), coders=1)
        return write(*arguments, **named)

    desk.add([record("raw")])
    number = desk.add([record("raw", "Positive"), labelled("tn", a="Negative")]).entry.number
    write = withdrawals._withdraw
    monkeypatch.setattr(withdrawals, "_withdraw", write_after_others)
    withdraw(desk, number)
    assert reference(desk, "raw") == ("Negative", "coders_agreed")
    assert desk.faults() == []


def test_a_double_submit_acts_once(desk):
    assert withdraw(desk, FIRST, request_key="k") == withdraw(desk, FIRST, request_key="k")


def test_verification_notices_a_withdrawal_that_the_trail_lacks(desk):
    number = score(desk, tn=0.9).entry.number
    Corpus.objects.update(withdrawals=WithdrawalEffect(desk.corpus, number).corpus_after.withdrawals)
    assert desk.faults() == ["The imports that count as withdrawn are not the ones that the trail names."]


def test_the_command_shows_the_effect_first(desk):
    number = desk.add([*WRONG, labelled("fn", a="Negative")]).entry.number
    desk.code("w-raw", "Negative")
    preview = command("withdraw_import", "desk", number, "--dry-run")
    assert "Sentences that leave the corpus: 3." in preview
    assert "coder: Sentence coded w-raw" in preview
    assert [line for line in preview.splitlines() if "→" in line] == [
        "Confusion table (validation): rightly sent 3 → 2, wrongly sent 3 → 2, missed 0 → 1, "
        "rightly not sent 2 → 1."
    ]
    with pytest.raises(CommandError, match="--reason"):
        command("withdraw_import", "desk", number)
    assert not desk.corpus.withdrawn
    assert "Withdrawn, by entry" in command("withdraw_import", "desk", number, "--reason", "Wrong file.")
    assert desk.cells() == (2, 2, 1, 1)


def test_the_api_lists_previews_and_withdraws(desk):
    number = desk.add(WRONG).entry.number
    desk.code("w-raw", "Negative")
    route = f"imports/{number}/withdrawal"
    preview = desk.api("admin", route).json()
    assert (preview["sentences"], preview["work"]) == (3, {"sentence_coded": 1})
    body = {"reason": "Wrong file.", "seen_entry": preview["seen_entry"]}
    assert desk.api("auditor", route, body).status_code == 403
    assert [desk.api("admin", route, body).status_code for _twice in range(2)] == [201, 409]
    first, second = desk.api("auditor", "imports").json()
    assert (first["withdrawal"], second["withdrawal"]["reason"]) == (None, "Wrong file.")


def test_the_passport_leads_an_admin_to_the_withdrawal(desk):
    number, admin = desk.add(WRONG).entry.number, desk.client("admin")
    url = desk.url("withdraw_import", number)
    assert url in admin.get(desk.url("passport")).text
    assert url not in desk.client("auditor").get(desk.url("passport")).text
    assert "Sentences that leave the corpus: 3." in admin.get(url).text
    assert "reason" in admin.post(url, {"reason": ""}).context["form"].errors
    passport = admin.post(url, {"reason": "The <wrong> file."}, follow=True).text
    assert "The &lt;wrong&gt; file." in passport
    assert url not in passport
    assert "already been withdrawn" in admin.get(url, follow=True).text
