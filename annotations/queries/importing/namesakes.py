"""A file's coders who are named like an account, and may or may not be that person."""

from collections.abc import Mapping
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Q

from annotations.formats.dataset import Dataset
from annotations.models import CoderLabel, Corpus
from annotations.models.account import folded
from annotations.queries.importing.spellings import coders_in, imported_coders


class Namesake(NamedTuple):
    coder: str
    account: str
    same_person: bool | None  # None until someone has said

    @property
    def stored_as(self) -> str:
        return self.account if self.same_person else name_apart(self.account)


def name_apart(account: str) -> str:
    """No account's name has a space."""
    return f"{account} (imported)"


def _accounts(corpus: Corpus, importer: User | None) -> list[str]:
    """Whoever can code here. Anyone else is asked about when they are added."""
    can_code = Q(is_superuser=True) | Q(pk=importer and importer.pk)
    if corpus.head:
        can_code |= Q(memberships__corpus=corpus)
    return list(User.objects.filter(can_code).values_list("username", flat=True).distinct())


def _is_own_work(corpus: Corpus, dataset: Dataset, account: str) -> bool:
    """Whether this is an export, and the account has coded here all that it lists under that name."""
    if not (dataset.is_export and corpus.head):
        return False
    here = CoderLabel.objects.filter(corpus=corpus, coder=account, entry__isnull=False)
    listed = {
        record_id
        for each in dataset.questions
        for record_id, labels in zip(
            dataset.records.column("record_id"), each.records.column("labels"), strict=True
        )
        if account in dict(labels)
    }
    return listed <= set(here.values_list("sentence__record_id", flat=True))


def namesakes(
    corpus: Corpus, dataset: Dataset, importer: User | None, answers: Mapping[str, bool]
) -> list[Namesake]:
    """`answers` say, by name, who is the same person. Without one, an earlier import's answer holds."""
    accounts = _accounts(corpus, importer)
    alike = {folded(name): name for name in accounts}
    given = {folded(name): answer for name, answer in answers.items()}
    coders, known = coders_in(dataset), imported_coders(corpus) if corpus.head else set()
    found = []
    for coder in sorted(coders):
        account = coder if coder in accounts else alike.get(folded(coder))
        # A file that has both names tells the two people apart itself.
        if account is None or name_apart(account) in coders or (coder != account and account in coders):
            continue
        answer, was_apart = given.get(folded(coder)), name_apart(account) in known
        if answer is None:
            if (coder in known and not was_apart) or _is_own_work(corpus, dataset, coder):
                continue
            if was_apart and coder not in known:
                answer = False
        found.append(Namesake(coder, account, answer))
    return found
