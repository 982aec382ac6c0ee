"""A page's form, filled in and sent as a browser would."""

from html.parser import HTMLParser


class Form(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.response, self.html, self.values, self._area = response, response.text, {}, None
        self.names, self.buttons = [], []
        self.feed(self.html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag in ("input", "select", "textarea"):
            self.names.append(given.get("name", ""))
        if tag == "textarea":
            self._area = given.get("name")
        elif tag == "select":
            self._select = given["name"]
        elif tag == "button":
            self.buttons.append(given.get("value"))
        elif tag == "option" and "selected" in given:
            self.values[self._select] = [given["value"]]
        elif tag == "input" and (given.get("type") != "checkbox" or "checked" in given):
            usual = "on" if given.get("type") == "checkbox" else ""
            self.values.setdefault(given["name"], []).append(given.get("value", usual))

    def handle_data(self, text):
        if self._area:
            self.values[self._area] = [text.removeprefix("\n")]

    def handle_endtag(self, tag):
        self._area = None

    def field(self, name):
        """In the rule editor, `name__2` is the second label's on the page, and `name` the question's."""
        part, _mark, place = name.partition("__")
        start, end = ("labels", f"-{int(place) - 1}-{part}") if place else ("question", f"-{part}")
        return next((each for each in self.names if each.startswith(start) and each.endswith(end)), name)

    def __getitem__(self, name):
        return self.values[self.field(name)]

    def press(self, step, **typed):
        sent = self.values | {self.field(name): value for name, value in typed.items()} | {"step": step}
        address = self.response.wsgi_request.get_full_path()
        return Form(self.response.client.post(address, sent, follow=True))

    def on_label(self, step, name, /, **typed):
        cards = self.response.context["draft"].sheet.cards
        return self.press(f"{step}-{next(card.number for card in cards if card.name == name)}", **typed)

    def on_question(self, step, name, /, **typed):
        return self.press(f"{step}-{self.number(name)}", **typed)

    def number(self, question, label=None):
        sheet = next(each for each in self.response.context["draft"].sheets if each.name == question)
        return next(card for card in sheet.cards if card.name == label).number if label else sheet.number
