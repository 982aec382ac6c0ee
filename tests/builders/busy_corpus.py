"""The sample after a bit of everything has happened to it, and an address for every route."""

import re

from django.contrib.auth.models import User
from django.urls import get_resolver, reverse
from django.utils import timezone

from annotations.actions.audit.redactions import redact_text
from annotations.actions.classifiers.evaluation_locks import lock_evaluation
from annotations.actions.classifiers.predictions import import_predictions
from annotations.actions.corpora.sample import load_sample
from annotations.actions.disputes import notices, objections
from annotations.actions.disputes.reviews import confirm_sentence
from annotations.actions.figures.report_answers import answer_question
from annotations.actions.rounds.rounds import add_round
from annotations.actions.spot_checks import coding as spot_coding
from annotations.actions.spot_checks import drawing as spot_checks
from annotations.formats.dataset import Predictions
from annotations.models import Job, Objection
from annotations.queries.rounds.plans import Plan
from annotations.queries.spot_checks.frames import Design
from tests.builders.versions import revise
from tests.desk import Desk, record

MARKUP = "<script>alert(1)</script>"


def busy_corpus(text="Čudno, ali točno."):
    """Returns its desk, and values for the parameters of routes. People and files say `text`."""
    load_sample()
    desk = Desk("sample")
    desk.seat_the_cast()
    admin = desk.actor("admin")
    raw = [record(f"raw-{n}", split="", text=f"{text} {n}", attributes=(("bench", text),)) for n in range(3)]
    named = record(text, split="validation", text=text, document=text, reference="Positive")
    desk.add([*raw, named._replace(labels=((text, "Negative"), ("b", "Positive")))], name=text)
    desk.code("raw-0", "P_Neutral", note=text)
    desk.code("raw-0", "Negative", by="coder2", note=text)
    confirm_sentence(desk.actor("reviewer"), sentence_id=desk.id("sample-001"))

    first = Objection.objects.earliest("id").pk
    decision = desk.decide(first, text=text)
    objections.appeal_decision(desk.actor("reviewer"), objection_id=first, justification=text)
    desk.decide(desk.object(text, "M_Negative", text=text), text=text)
    comment = objections.add_comment(desk.actor("reviewer2"), objection_id=first, text="Too personal.")
    redact_text(admin, number=comment.number, reason=text)
    notice, token = notices.issue_notice(admin, sentence_id=desk.id("sample-004"), contact=text)
    revise(
        desk, edit={"M_Positive": {"name": text, "definition": text, "group": text, "meaning_changed": True}}
    )

    scores = [(f"sample-{n:03d}", n * 37 % 100 / 100, n) for n in range(1, 121)]
    import_predictions(admin, Predictions("locked", "score", scores[::2], []))
    lock_evaluation(admin, model="locked", threshold=0.5, reason=text)
    model = import_predictions(admin, Predictions(text, "score", scores, [])).model

    spot_checks.draw_spot_check(admin, design=Design(size=4, seed=1), reason=text)
    for coder, label in (("coder", "P_Neutral"), ("coder2", "Negative")):
        drawn = min(spot_coding.take_spot_sentences(desk.actor(coder)))
        spot_coding.code_spot_sentence(desk.actor(coder), sentence_id=drawn, label=label, note=text)
    add_round(admin, plan=Plan(text, ("coder", "coder2"), seed=1, size=2, overlap=0.5))
    answer_question(admin, question="unit", answer=text)
    job = Job.objects.create(
        user=User.objects.get(username="admin"),
        kind="labels",
        corpus_slug="sample",
        status="done",
        message=text,
        heartbeat=timezone.now(),
    )
    return desk, {
        "corpus": "sample",
        "sentence_id": desk.id(text),
        "record_id": "sample-001",
        "objection_id": first,
        "notice_id": notice.pk,
        "notice_token": token,
        "model_id": model.pk,
        "model": "another",
        "job_id": job.pk,
        "name": "coder",
        "number": 1,
        "entry": 2,
        "version": 2,
        "format": "csv",
        "which": "filed",
        "token": "none",
        "uidb64": "none",
        "withdraw_import": {"number": 2},
        "correct_label": {"sentence_id": desk.id("raw-0")},
        "redact": {"number": decision.number},
        "reconcile": {"sentence_id": desk.id("raw-0")},
        "spot_reconcile": {"sentence_id": drawn},
    }


def addresses(values):
    """An address for every route of the site, by its name."""

    def walk(patterns, prefix="", namespace=""):
        for each in patterns:
            route = prefix + str(each.pattern)
            if hasattr(each, "url_patterns"):
                yield from walk(
                    each.url_patterns, route, f"{each.namespace}:" if each.namespace else namespace
                )
            else:
                own = values.get(each.name)
                given = values | own if isinstance(own, dict) else values
                name = f"{namespace}{each.name}"
                yield name, reverse(name, kwargs={key: given[key] for key in re.findall(r"(\w+)>", route)})

    return dict(walk(get_resolver().url_patterns))
