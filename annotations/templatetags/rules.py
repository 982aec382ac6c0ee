"""Template tags for labels that outlive the rule version that they were given under."""

from django import template

from annotations.codebook.question import Question

register = template.Library()


@register.simple_tag
def merged_from(question: Question, key: str) -> str:
    """The label's own name, if it is now read as another."""
    return question.name_of(key) if key in question.retired and question.read(key) else ""


@register.simple_tag
def redefined_since(question: Question, key: str, version: int) -> bool:
    return question.read(key) is not None and question.needs_recoding(key, version)
