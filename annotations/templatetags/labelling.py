"""For the parts that every page has on which a sentence gets a label."""

from typing import Any

from django import template
from django.template import Context

from annotations.codebook.question import NONE_OF_THESE_NAME, Label, Question, names_in
from annotations.queries.coding.neighbours import Neighbours, neighbours_of
from annotations.queries.reading import majority_of
from annotations.web.answers import DIGITS, keys_for

register = template.Library()
MOST_IN_VIEW = 11  # a scale from 0 to 10; more labels are searched


@register.simple_tag
def offer_labels(question: Question, chosen: str | None) -> dict[str, Any]:
    names = [label.name for label in question.labels]
    is_searched = len(names) > MOST_IN_VIEW
    keeps_zero = question.takes_several and not is_searched and "0" not in names
    keys = [""] * len(names) if is_searched else keys_for(names, DIGITS[:-1] if keeps_zero else DIGITS)
    return {
        "question": question,
        "labels": list(zip(question.labels, keys, strict=True)),
        "is_searched": is_searched,
        "chosen": names_in(chosen or "") if question.takes_several else [chosen],
        "none": {
            "name": NONE_OF_THESE_NAME,
            "key": "0" if keeps_zero else "",
            "is_chosen": chosen == NONE_OF_THESE_NAME,
        },
    }


@register.simple_tag(takes_context=True)
def neighbours(context: Context, sentence_id: int | None) -> Neighbours:
    """For members only: a notice's holder is shown one sentence."""
    actor = context.get("actor")
    return neighbours_of(actor.corpus, sentence_id) if sentence_id and actor and actor.user else Neighbours()


@register.filter
def majority_key(answers: tuple[Label, ...]) -> str:
    answer = majority_of(answers)
    return answer.key if answer else ""
