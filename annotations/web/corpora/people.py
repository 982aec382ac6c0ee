"""The overview's table of coders, and the table of everyone that an admin can widen it to."""

from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django_tables2 import Column

from annotations.queries.accounts.people import LEAST_JUDGED, Person
from annotations.web.tables import Listing, styled


class CoderTable(Listing):
    rows_per_page = 20

    name = Column(_("Coder"))
    labels = Column(_("Sentences coded here"), attrs=styled("number"))
    last_active = Column(_("Last active"))


class PeopleTable(Listing):
    """It does not sort by a rate: the order would be a ranking that the intervals do not bear out."""

    least_judged = LEAST_JUDGED

    name = Column(_("Person"))
    total_done = Column(_("Done"), attrs=styled("number"))
    waiting = Column(_("Waiting"), attrs=styled("number"), orderable=False)
    last_active = Column(_("Last active"))
    others = Column(_("Same as the other coders"), attrs=styled("number"), orderable=False)
    gold = Column(_("Same as gold"), attrs=styled("number"), orderable=False)
    confuses = Column(_("Gives, in place of"), orderable=False)
    upheld = Column(_("Objections upheld"), attrs=styled("number"), orderable=False)
    reversed = Column(_("Decisions reversed"), attrs=styled("number"), orderable=False)

    class Meta:
        default = ""

    def __init__(self, request: HttpRequest, people: list[Person]) -> None:
        unused = [name for name in self.base_columns if not any(getattr(each, name) for each in people)]
        super().__init__(request, people, exclude=unused)
