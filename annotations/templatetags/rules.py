"""Template tags for labels that outlive the rule version that they were given under."""

from django import template

from annotations.codebook.codebook import Codebook

register = template.Library()


@register.simple_tag
def merged_from(codebook: Codebook, key: str) -> str:
    """The label's own name, if it is now read as another."""
    return codebook.name_of(key) if key in codebook.retired and codebook.read(key) else ""


@register.simple_tag
def redefined_since(codebook: Codebook, key: str, version: int) -> bool:
    return codebook.read(key) is not None and codebook.needs_recoding(key, version)
