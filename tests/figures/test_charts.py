import re
from base64 import b64decode
from datetime import UTC, datetime, timedelta
from pathlib import Path
from xml.etree import ElementTree
from zoneinfo import ZoneInfo

import pytest
from django.utils import translation

from annotations.web.figures.charts import Axis, Series, as_percent, bar_chart, line_chart
from annotations.web.figures.time_axis import time_axis

MARKUP = '<a x="1">&amp;'


def drawn_in(html):
    """The figure, with its image's drawing in the image's place."""
    figure = ElementTree.fromstring(re.sub(r"(<img [^>]*)>", r"\1/>", html))
    image = figure.find("img")
    image.append(ElementTree.fromstring(b64decode(image.get("src").partition(",")[2])))
    for node in figure.iter():
        node.tag = node.tag.rpartition("}")[2]
    return figure


def line(text):
    series = [Series(text, [(0, 0.25), (0.5, None), (1, 0.75)])]
    return line_chart(text, series, x=Axis(text), y=Axis(text, as_percent), marks=[(0.5, text)])


def bars(text):
    return bar_chart(text, [text, "other"], [Series(text, [0.5, None], [(0.4, 0.6)])], axis=Axis(text))


@pytest.mark.parametrize("draw", [line, bars])
def test_a_chart_is_an_image_and_a_legend_whatever_people_named_things(draw):
    figure = drawn_in(draw(MARKUP))

    assert re.findall(r"<(\w+)", draw(MARKUP)) == ["figure", "img", "figcaption", "span"]
    assert not [name for node in figure.iter() for name in node.attrib if "href" in name]
    assert figure.find("img").get("alt") == figure.find("figcaption/span").text == MARKUP
    assert MARKUP in [text.text for text in figure.iter("text")]


def test_a_bar_is_as_long_as_its_value_and_the_first_is_on_top():
    figure = drawn_in(bar_chart("", ["a", "b"], [Series("", [0.2, 0.6])], axis=Axis()))

    drawn = sorted(figure.findall(".//g[@class='bar']/rect[@width]"), key=lambda bar: float(bar.get("y")))
    assert float(drawn[1].get("width")) == pytest.approx(3 * float(drawn[0].get("width")))


def test_marks_that_would_touch_take_rows_of_their_own_and_in_a_crowd_the_last_keep_their_text():
    marks = [(0.9, "far away"), *((n / 100, f"policy {n}") for n in range(6))]
    figure = drawn_in(line_chart("", [Series("", [(0, 0.5)])], x=Axis(), y=Axis(), marks=marks))

    heights = {text.text: text.get("y") for text in figure.findall(".//text[@class='label']")}
    assert len(figure.findall(".//g[@class='series serie-0 color-0']/path")) == 7
    assert sorted(heights) == ["far away", "policy 2", "policy 3", "policy 4", "policy 5"]
    assert len({y for text, y in heights.items() if text != "far away"}) == 4


@pytest.mark.parametrize(
    ("span", "labels"),
    [
        (timedelta(0), ["09:10:00", "09:10:01", "09:10:02"]),
        (timedelta(hours=3), ["10:00", "11:00", "12:00"]),
        (timedelta(days=3), ["5 Jan", "6 Jan", "7 Jan"]),
    ],
)
def test_a_time_axis_has_round_ticks_that_suit_its_span(span, labels):
    first = datetime(2027, 1, 4, 9, 10, tzinfo=UTC)
    axis = time_axis(first, first + span)
    assert list(map(axis.label, axis.ticks)) == labels


@pytest.mark.parametrize("most", [0, 1, 2, 3, 4, 7, 31, 1234])
def test_counts_get_ticks_at_whole_numbers(most):
    figure = drawn_in(bar_chart("", [""], [Series("", [most])], axis=Axis(label=str, high=None, whole=True)))

    ticks = [float(text.text) for text in figure.iter("text") if text.text]
    assert len(ticks) >= 3
    assert all(tick.is_integer() for tick in ticks)


def test_a_line_has_the_colour_of_its_name_in_the_legend():
    series = [
        Series("guess", [(0, 0), (1, 1)], guide=True),
        Series("none", []),
        Series("model", [(0, 0), (0.5, 1), (1, 1)]),
    ]
    figure = drawn_in(line_chart("", series, x=Axis(), y=Axis()))

    legend = {span.get("class"): span.text for span in figure.iter("span")}
    lines = [each for each in figure.iterfind(".//g[path]") if each.get("class").startswith("series")]
    numbers = {legend[each.get("class").split()[-1]]: len(each[0].get("d").split()) for each in lines}
    assert numbers == {"guess": 4, "model": 6}


def test_images_have_the_colours_of_the_page():
    page, image = (Path("annotations/static", name).read_text() for name in ("prigovor.css", "chart.css"))
    colours = re.findall(r"(?:\.color-\d \{ )?--\w+: (?:light-dark|var)\(.*?\);", image)

    assert len(colours) == 13
    assert [colour for colour in colours if colour not in page] == []


def test_a_control_character_in_a_name_does_not_break_the_image():
    figure = drawn_in(bar_chart("", ["a\x01b"], [Series("", [0.2])], axis=Axis()))
    assert "a b" in [text.text for text in figure.iter("text")]


def test_steps_hold_each_value_until_the_next():
    assert Series("", [(1, 5), (3, 7)], steps=True).line == [(1, 5), (3, 5), (3, 7)]


def test_there_is_no_chart_without_a_value():
    assert line_chart("", [Series("", [(0, None)])], x=Axis(), y=Axis()) == ""
    assert bar_chart("", [], [], axis=Axis()) == ""


def test_ticks_follow_the_language_and_coordinates_do_not():
    with translation.override("hr"):
        figure = drawn_in(line("x"))

    assert "0,2" in [text.text for text in figure.iter("text")]
    assert figure.find("img/svg").get("viewBox") == "0 0 440 290"
    assert all(float(dot.get("cx")) > 0 for dot in figure.iter("circle"))


def test_long_names_are_wrapped_whole():
    names = ["Hrvatska demokratska stranka", "Hrvatska demokratska zajednica"]
    figure = drawn_in(bar_chart("", names, [Series("", [0.2, 0.6])], axis=Axis()))

    texts = [text for text in figure.findall(".//g[@class='axis y']//text") if text.text]
    lines = sorted(texts, key=lambda text: float(text.get("y")))
    assert " ".join(line.text for line in lines) == " ".join(names)
    assert len({line.get("y") for line in lines}) == 6


def test_a_time_axis_is_on_the_readers_clock_also_when_that_is_put_forward():
    first = datetime(2027, 3, 26, 23, 30, tzinfo=UTC)
    zone = ZoneInfo("Europe/Zagreb")
    axis = time_axis(first, first + timedelta(days=3), zone)

    assert axis.title == "From 27 Mar 2027, in Europe/Zagreb"
    assert list(map(axis.label, axis.ticks)) == ["28 Mar", "29 Mar", "30 Mar"]
    assert {(first + timedelta(seconds=tick)).astimezone(zone).hour for tick in axis.ticks} == {0}
