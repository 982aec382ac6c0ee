// What a person types in a form stays in this tab until it is saved: over Back, a reload and other forms.
//
// A form counts as saved when the answer to it is a redirect. A button that saves only some of the form's
// fields names them in data-saves.
"use strict";

(() => {
  const CHOICES = ".label-choices input, select, [type=number], .draft [type=checkbox]";
  const person = document.body.dataset.person;
  const read = (key) => JSON.parse(sessionStorage.getItem(key));
  const write = (key, value) => sessionStorage.setItem(key, JSON.stringify(value));

  const sent = read("sent drafts") ?? [];
  sessionStorage.removeItem("sent drafts");
  if (!person) return;

  // Nothing that any script keeps in the tab is for the next person.
  if (read("person") !== person) sessionStorage.clear();
  write("person", person);
  document.querySelector("form[action$='/sign-out/']")?.addEventListener("submit", () => sessionStorage.clear());

  if (performance.getEntriesByType("navigation")[0].redirectCount) sent.forEach((key) => sessionStorage.removeItem(key));

  for (const form of document.querySelectorAll("form[method=post]:not([autocomplete=off]):has(textarea)")) {
    const name = form.getAttribute("id") ?? [form.querySelector("button")?.value, form.elements.objection?.value];
    // One form can hold different fields of one name in turn, so the part of the page counts too.
    const placeOf = (field) => field.parentElement.closest("[id]").id;
    const keyOf = (field) => JSON.stringify(["draft", location.pathname, name, form.elements.question?.value, placeOf(field), field.name]);
    const isTicked = (field) => field.matches("[type=checkbox], [type=radio]");
    const valueOf = (field) => (isTicked(field) ? new FormData(form).getAll(field.name) : field.value);
    const fields = [...form.elements].filter((each) => each.name && (["textarea", "text"].includes(each.type) || each.matches(CHOICES)));

    for (const field of fields) {
      // Or the browser would keep a copy too, and give it to whoever presses Back.
      field.autocomplete = "off";
      field.addEventListener(isTicked(field) ? "change" : "input", () => write(keyOf(field), valueOf(field)));
      const draft = read(keyOf(field));
      if (draft === null) continue;
      if (Array.isArray(draft)) field.checked = draft.includes(field.value) && !field.disabled;
      else field.value = draft;
      field.closest("details")?.setAttribute("open", "");
    }

    form.addEventListener("submit", ({ submitter }) => {
      const names = submitter?.dataset.saves?.split(" ");
      write("sent drafts", fields.filter((field) => names?.includes(field.name) ?? true).map(keyOf));
    });
  }
})();
