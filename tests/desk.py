"""One fixed cast of accounts, and a small corpus with known figures."""

from hashlib import sha256
from io import StringIO

from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from annotations.actions.accounts.members import set_member
from annotations.actions.accounts.tokens import issue_token
from annotations.actions.coding.labels import code_sentence
from annotations.actions.disputes.objections import decide_objection, file_objection
from annotations.actions.importing.imports import NewCorpus, import_batch
from annotations.actions.importing.parlasent import RULE_FILE
from annotations.codebook.drafts import read_rule_file
from annotations.formats.dataset import Dataset, Record, SourceFile
from annotations.formats.spool import Spool
from annotations.models import Sentence
from annotations.permissions import actor_in
from annotations.queries.audit.verification import faults_in
from annotations.queries.corpora.sentences import see_sentence
from annotations.queries.figures.confusion import confusion
from annotations.queries.reading import reading_of

CAST = {
    "coder": ["coder"],
    "coder2": ["coder"],
    "reviewer": ["reviewer"],
    "reviewer2": ["reviewer"],
    "adjudicator": ["adjudicator"],
    "adjudicator2": ["adjudicator"],
    "both": ["reviewer", "adjudicator"],
    "auditor": ["auditor"],
    "admin": ["admin"],
}


def record(record_id, labels="", reference="", split="validation", text=None, **more):
    """`labels` are those of coders a, b, c and so on, separated by spaces."""
    pairs = tuple(zip("abcdefgh", labels.split(), strict=False))
    path = "two_coders" if reference else ""
    return Record(
        record_id,
        text or f"Text of {record_id}.",
        split=split,
        labels=pairs,
        reference=reference,
        path=path,
        **more,
    )


def dataset(records, *, has_references=True, name="labels.csv"):
    used = [label for each in records for _coder, label in each.labels] + [each.reference for each in records]
    attributes = sorted({name for each in records for name, _value in each.attributes})
    return Dataset(
        Spool(Record, records),
        [SourceFile(name, sha256(repr(records).encode()).hexdigest(), 1)],
        list(dict.fromkeys(filter(None, used))),
        attributes,
        has_references,
    )


# On validation: 2/2/1/1 at threshold 0.5, 1/1/2/2 at 1, and one sentence without a reference.
SMALL = [
    record("tp-both", "Negative M_Negative", "Negative", text="Građani su ogorčeni zbog ČLANKA 5."),
    record("tp-one", "N_Neutral Negative", "M_Negative"),
    record("fp-both", "Negative Negative", "N_Neutral"),
    record("fp-one", "M_Negative P_Neutral", "P_Neutral"),
    record("fn", "N_Neutral N_Neutral", "M_Negative"),
    record("tn", "Positive M_Positive", "Positive"),
    record("unreferenced", "Positive P_Neutral"),
    record("in-train", "Negative Negative", "Negative", split="train"),
    record("in-test", "Negative", "Negative", split="test"),
]


def command(*arguments):
    """Runs a command in this process, and returns its standard output."""
    output = StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=StringIO())
    return output.getvalue()


class Desk:
    def __init__(self, slug="desk"):
        self.slug = slug

    @classmethod
    def with_small_corpus(cls, records=SMALL, slug="desk", **options):
        desk = cls(slug)
        desk.add(records, **options)
        desk.seat_the_cast()
        return desk

    def add(self, records, **options):
        return import_batch(
            None, self.slug, dataset(records, **options), NewCorpus(read_rule_file(RULE_FILE))
        )

    def seat_the_cast(self):
        for name, roles in CAST.items():
            set_member(self.actor(), name=name, roles=roles)

    @property
    def corpus(self):
        return self.actor().corpus

    def actor(self, name=None, *, seen_entry=None, request_key=""):
        actor = actor_in(self.slug, name and User.objects.get(username=name))
        actor.seen_entry, actor.request_key = seen_entry, request_key
        return actor

    def client(self, name):
        client = Client()
        client.force_login(User.objects.get(username=name), "django.contrib.auth.backends.ModelBackend")
        return client

    def api(self, name, route, body=None, headers=None):
        """A POST if there is a body, else a GET."""
        token = issue_token(User.objects.get(username=name), name="test")
        client, url = (
            Client(headers={"Authorization": f"Bearer {token}"}),
            f"/api/v1/corpora/{self.slug}/{route}",
        )
        return (
            client.get(url) if body is None else client.post(url, body, "application/json", headers=headers)
        )

    def url(self, page, *args):
        return reverse(page, args=[self.slug, *args])

    def id(self, record_id):
        return Sentence.objects.filter(corpus__slug=self.slug, record_id=record_id).latest("id").pk

    def reading(self, as_of=None, **variations):
        return reading_of(self.corpus, as_of).varied(**variations)

    def see(self, record_id, as_of=None):
        return see_sentence(self.reading(as_of), record_id=record_id)

    def cells(self, split=None, **variations):
        """(TP, FP, FN, TN)"""
        return confusion(self.reading(**variations), split).table.cells

    def faults(self):
        return [str(fault) for fault in faults_in(self.corpus)]

    def object(self, record_id, label, by="reviewer", text="The rule says otherwise."):
        """Returns the objection's id."""
        return file_objection(
            self.actor(by), sentence_id=self.id(record_id), label=label, justification=text
        ).objection

    def decide(self, objection, outcome="upheld", by="adjudicator", text="That is how the rule reads."):
        return decide_objection(self.actor(by), objection_id=objection, outcome=outcome, reason=text)

    def code(self, record_id, label, by="coder", note=""):
        return code_sentence(self.actor(by), sentence_id=self.id(record_id), label=label, note=note)
