"""The entry that a number, a date or a time names."""

from datetime import UTC, datetime, time

from django.utils.dateparse import parse_date, parse_datetime
from django.utils.translation import gettext as _

from annotations.models import Corpus, Entry
from annotations.refusals import Invalid


def _moment(text: str) -> datetime | None:
    try:
        day = parse_date(text)
        moment = datetime.combine(day, time.max) if day else parse_datetime(text)
    except ValueError:
        return None
    return moment and (moment if moment.tzinfo else moment.replace(tzinfo=UTC))


def entry_at(corpus: Corpus, when: str) -> int:
    """From an entry's number, or an ISO time (UTC unless it says otherwise), or a date (its end)."""
    when = when.strip()
    if when.isdecimal() and len(when) < 20:
        if not 1 <= int(when) <= corpus.head:
            raise Invalid(_("The trail has entries 1 to %(head)s.") % {"head": corpus.head})
        return int(when)
    moment = _moment(when)
    if moment is None:
        raise Invalid(
            _("“%(text)s” is neither an entry number nor a time such as 2027-01-31 or 2027-01-31T14:30Z.")
            % {"text": when}
        )
    entries = Entry.objects.filter(corpus=corpus, number__lte=corpus.head, time__lte=moment)
    number = entries.order_by("-number").values_list("number", flat=True).first()
    if number is None:
        raise Invalid(_("The corpus did not exist yet at that time."))
    return number
