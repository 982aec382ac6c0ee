"""What becomes of the work on a question that a rule version retires."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from annotations.codebook.codebook import Codebook
from annotations.models import Corpus, Rule
from annotations.queries.disputes.inbox import pending
from annotations.queries.spot_checks.estimates import spot_results


def last_entry_asking(corpus: Corpus, question: int) -> int:
    """The latest entry whose rule asks the question."""
    for rule in Rule.objects.filter(corpus=corpus).order_by("version"):
        if any(each.key == question for each in rule.codebook.retired):
            return (rule.entry or 0) - 1
    return corpus.head


def retirement_notes(corpus: Corpus, after: Codebook) -> Iterator[str]:
    """To be read before `after` is published."""
    asked = {each.key: each for each in after.questions}
    for question in corpus.rule.codebook.questions:
        values = {"name": question.name, "entry": corpus.head}
        if question.key in asked or question.key not in after.by_key:
            continue
        message = _("Exports will leave out “%(name)s”. One as of entry %(entry)s still holds its answers.")
        yield message % values
        if waiting := pending(corpus).filter(question=question.key).count():
            message = _(
                "Objections on “%(name)s” that still wait, though no outcome will change a figure: %(n)s."
            )
            yield message % (values | {"n": waiting})
    for spot in spot_results(corpus):
        goes_on = spot.check.question in asked and (spot.check.from_all or asked[spot.check.question].target)
        is_running = spot.reading.question in corpus.rule.codebook.questions and not spot.is_closed
        if is_running and spot.total.unsettled and not goes_on:
            yield _("Spot check %(number)s is unfinished, and nobody will be asked to finish it.") % {
                "number": spot.check.number
            }
