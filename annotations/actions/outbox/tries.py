"""Taking turns at what waits to be sent, among any number of threads and servers."""

from typing import Any

from django.utils import timezone

from annotations.models.outgoing import FIRST_PAUSE, Outgoing


def update_unless_taken(row: Outgoing, **changes: Any) -> bool:
    """Whoever takes a row moves its `due`."""
    is_ours = type(row)._default_manager.filter(pk=row.pk, due=row.due).update(**changes)
    vars(row).update(changes)
    return bool(is_ours)


def begin_try(row: Outgoing, **changes: Any) -> bool:
    """The one that counts the try makes it. The next is set now, in case this one never comes back."""
    due = timezone.now() + FIRST_PAUSE * 2**row.tries
    return update_unless_taken(row, tries=row.tries + 1, due=due, **changes)
