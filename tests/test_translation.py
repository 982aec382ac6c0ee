"""The Croatian catalogue against the code. To mend it: `make messages`, translate, `make messages`."""

import re
from io import BytesIO
from pathlib import Path

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import read_mo
from babel.messages.pofile import read_po
from django.utils.translation.template import templatize

import annotations

APP = Path(annotations.__file__).parent
CATALOGUE = APP / "locale/hr/LC_MESSAGES/django.po"
KEYWORDS = DEFAULT_KEYWORDS | {
    "gettext_noop": None,
    **{f"{name}_lazy": DEFAULT_KEYWORDS[name] for name in ("gettext", "ngettext", "pgettext", "npgettext")},
}
PLACEHOLDER_OR_TAG = re.compile(r"%\(\w+\)\w|%[%d]|</?\w+[^>]*>")


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


def translations(path, read):
    with path.open("rb") as file:
        return [message for message in read(file) if message.id]


@pytest.fixture(scope="module")
def messages():
    return translations(CATALOGUE, read_po)


def marked_strings():
    for path in [*APP.rglob("*.py"), *APP.rglob("*.html")]:
        source = path.read_text(encoding="utf-8")
        if path.suffix == ".html":
            # What comes out is Python only as far as its calls go, and its indentation means nothing.
            source = re.sub(r"(?m)^\s+", "", templatize(source))
        for _line, text, _comments, context in extract("python", BytesIO(source.encode()), KEYWORDS):
            yield context, forms(text)


def test_the_catalogue_holds_exactly_the_strings_that_are_marked(messages):
    assert {(message.context, forms(message.id)) for message in messages} == set(marked_strings())


def test_every_string_is_translated_and_every_plural_has_three_forms(messages):
    unfinished = [
        message.id
        for message in messages
        if message.fuzzy or sum(map(bool, forms(message.string))) != (3 if message.pluralizable else 1)
    ]
    assert unfinished == []


def test_every_translation_keeps_its_placeholders_and_markup(messages):
    differing = [
        translated
        for message in messages
        for translated in forms(message.string)
        if set(PLACEHOLDER_OR_TAG.findall(translated))
        != set(PLACEHOLDER_OR_TAG.findall(forms(message.id)[-1]))
    ]
    assert differing == []


def test_the_compiled_catalogue_is_up_to_date(messages):
    compiled = translations(CATALOGUE.with_suffix(".mo"), read_mo)
    assert {(forms(message.id), forms(message.string)) for message in compiled} == {
        (forms(message.id), forms(message.string)) for message in messages
    }
