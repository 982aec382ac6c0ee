"""Loading a corpus that another installation handed over, and linking its names to accounts."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from django.contrib.auth.models import User
from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.db import DataError, IntegrityError, transaction
from django.utils.translation import gettext as _

from annotations import limits, trail
from annotations.actions.accounts.members import grant_roles
from annotations.actions.base import action, clean_text
from annotations.actions.corpora.deleted_rows import delete_rows
from annotations.actions.corpora.received_rows import ReceivedRows
from annotations.actions.importing.imports import corpus_to_import_into
from annotations.formats.export.corpus_file import CorpusFile, damaged, open_corpus_file
from annotations.models import Action, Batch, Corpus, Entry, Role, Sentence
from annotations.models.database import refresh_statistics
from annotations.models.search_index import add_to_index
from annotations.permissions import Actor, require_may_create_corpus, roles_in
from annotations.problems import gettext_noop, refusal
from annotations.queries.accounts.accounts import find_account
from annotations.queries.audit.verification import faults_in
from annotations.queries.corpora.hand_over import PEOPLE
from annotations.queries.importing.withdrawals import withdrawn_in_trail
from annotations.refusals import Conflict, Invalid, NotFound

MOST_FAULTS_LISTED = 5
MOST_PEOPLE = 10_000
# What storing and verifying raise for rows that no installation wrote.
NONSENSE = (
    ArithmeticError,
    AttributeError,
    DataError,
    IntegrityError,
    LookupError,
    ObjectDoesNotExist,
    TypeError,
    ValidationError,
    ValueError,
)


@dataclass
class Contents:
    """What a file says that it holds. Loading it shows whether that is true."""

    corpus: str
    title: str
    sentences: int
    entries: int
    hash: str  # of its last entry
    people: list[str]
    archived: bool


def _contents(file: CorpusFile) -> Contents:
    try:
        sentences = file.tables[Sentence.__name__].rows
        if sentences > limits.MOST_ROWS:
            raise limits.past_limit(limits.TOO_MANY_ROWS, limits.MOST_ROWS, file.name)
        if file.tables[PEOPLE].rows > MOST_PEOPLE:
            raise damaged(file.name)
        ((row,),) = file.pages(Corpus.__name__)
        corpus = dict(zip(file.tables[Corpus.__name__].columns, row, strict=True))
        people = sorted({str(name) for page in file.pages(PEOPLE) for _pk, name in page})
        named = str(corpus["slug"]), str(corpus["title"])
        return Contents(
            *named, sentences, int(corpus["head"]), str(corpus["head_hash"]), people, bool(corpus["archived"])
        )
    except NONSENSE:
        raise damaged(file.name) from None


def contents_of(path: Path) -> Contents:
    with open_corpus_file(path) as file:
        return _contents(file)


def free_name(user: User | None, slug: str) -> Corpus:
    """An unsaved corpus of that name, or the empty one that a failed import left."""
    corpus = corpus_to_import_into(user, slug)
    if corpus.head or (corpus.pk and Batch.objects.filter(corpus=corpus, heartbeat__isnull=False).exists()):
        raise Conflict(_("There is already a corpus “%(name)s”. Choose another name.") % {"name": slug})
    return corpus


def _names(corpus: Corpus, people: dict[int, str]) -> dict[str, list[int]]:
    """Each name's stand-ins. The trail has the last word on who acted under which."""
    acted = Entry.objects.filter(corpus=corpus, user__isnull=False).exclude(actor__contains=" ")
    names = defaultdict(list)
    for pk, name in sorted({*people.items(), *acted.values_list("user", "actor").distinct()}):
        names[name].append(pk)
    return dict(names)


def _store(user: User | None, file: CorpusFile, slug: str, reason: str) -> Entry:
    rows = ReceivedRows(file)
    people, corpus = rows.store_people(), rows.store_corpus(slug)
    add_to_index(Sentence.objects.filter(corpus=corpus))
    names = _names(corpus, people)
    corpus.received_names = {name: {"ids": ids, "account": None} for name, ids in names.items()}
    corpus.withdrawals = withdrawn_in_trail(corpus)
    corpus.save(update_fields=["received_names", "withdrawals"])
    actor = Actor(corpus, user)
    details = {"title": corpus.title, "names": names, "ids_raised_by": rows.shifts}
    entry = trail.append(actor, Action.CORPUS_RECEIVED, new=slug, reason=reason, details=details)
    if user and not user.is_superuser:
        grant_roles(actor, user, Role.values)
    refresh_statistics()
    if faults := " ".join(map(str, islice(faults_in(corpus), MOST_FAULTS_LISTED))):
        raise refusal(gettext_noop("Its audit trail does not verify. %(faults)s"), file.name, faults=faults)
    return entry


def receive_corpus(user: User | None, path: Path, *, slug: str = "", reason: str = "") -> Entry:
    """One transaction, which commits only once the corpus has verified here."""
    require_may_create_corpus(user)
    reason = clean_text(reason)
    with open_corpus_file(path) as file:
        contents = _contents(file)
        slug = slug or contents.corpus
        try:
            with transaction.atomic():
                if (empty := free_name(user, slug)).pk:
                    delete_rows(empty)
                return _store(user, file, slug, reason)
        except NONSENSE as error:
            free_name(user, slug)  # it may have been taken meanwhile
            raise damaged(file.name) from error


@action(Role.ADMIN)
def link_name(actor: Actor, *, name: str, account: str, reason: str) -> Entry:
    """The account then works under that name, and is a party to its cases. Without one, the link ends."""
    corpus = actor.corpus
    if name not in corpus.received_names:
        raise NotFound(_("Nobody called %(name)s came with this corpus.") % {"name": name})
    reason = clean_text(reason, if_missing=_("Give a reason. It goes in the audit trail."))
    person = find_account(account) if account else None
    if account and not (person and roles_in(corpus, person)):
        raise Invalid(
            _("%(name)s is not a member of this corpus. Add them under Members first.") % {"name": account}
        )
    before = User.objects.filter(pk=corpus.received_names[name]["account"]).first()
    if person == before:
        raise Conflict(_("That is already how it is set."))
    link = {"account": person and person.pk}
    corpus.received_names[name] |= link
    corpus.save(update_fields=["received_names"])
    old, new = (f"{name} = {each.username}" if each else name for each in (before, person))
    return trail.append(
        actor, Action.NAME_LINKED, old=old, new=new, reason=reason, details={"name": name, **link}
    )
