"""Finding accounts by name, the entries about a member, and imported coders who share a name."""

from django.contrib.auth.models import User

from annotations.models import Account, Action, Batch, Corpus, Entry
from annotations.models.account import folded
from annotations.queries.audit.entries import entries_of
from annotations.queries.visible import batches_of


def find_account(name: str) -> User | None:
    """In any letter case and Unicode form. SQLite's `iexact` knows only ASCII."""
    name = name.strip()
    alike = [each for each in User.objects.values_list("username", flat=True) if folded(each) == folded(name)]
    return User.objects.get(username=name if name in alike else min(alike)) if alike else None


def names_in_use() -> set[str]:
    """Those of accounts, and of any corpus's imported coders and the people who came with it. Folded."""
    names = set(User.objects.values_list("username", flat=True))
    names.update(*filter(None, Batch.objects.values_list("counts__coders", flat=True)))
    names.update(*Corpus.objects.values_list("received_names", flat=True))
    return set(map(folded, names))


def origin_of(person: User) -> Account:
    return Account.objects.filter(user=person).first() or Account(user=person)


def entries_about(corpus: Corpus, person: User, *actions: Action, after: int) -> list[Entry]:
    later = entries_of(corpus).filter(number__gt=after, action__in=actions)
    return [entry for entry in later if entry.facts["member"] == person.username]


def imported_namesake(corpus: Corpus, name: str) -> str:
    """The imported coder of this name, as the files spell it, unless an import called them one person."""
    batches = batches_of(corpus)
    coders: set[str] = set()
    for imported, same_person in batches.values_list("counts__coders", "options__same_person"):
        if name in (same_person or ()):
            return ""
        coders.update(coder for coder in imported or () if folded(coder) == folded(name))
    return name if name in coders else min(coders, default="")
