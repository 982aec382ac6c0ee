// Keys and small comforts. Every page works without this file.
"use strict";

const TEXT_FIELDS = "textarea, select, input:not([type=radio], [type=checkbox]), [contenteditable]";

function listKeys() {
  const dialog = document.getElementById("keys");
  const list = dialog.querySelector("dl");
  list.querySelectorAll(".of-page").forEach((item) => item.remove());
  for (const control of document.querySelectorAll("[data-key]:not(:disabled)")) {
    const name = (control.labels?.[0] ?? control).cloneNode(true);
    name.querySelectorAll("kbd, textarea").forEach((part) => part.remove());
    const term = Object.assign(document.createElement("dt"), { className: "of-page" });
    term.append(Object.assign(document.createElement("kbd"), { textContent: control.dataset.key }));
    list.append(term, Object.assign(document.createElement("dd"), { className: "of-page", textContent: name.textContent }));
  }
  dialog.showModal();
}

document.addEventListener("keydown", (event) => {
  const field = event.target.closest(TEXT_FIELDS);
  if (field) {
    if (event.key === "Escape") field.blur();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      // With two outcomes to choose from, the choice is left to the person.
      const buttons = field.form?.querySelectorAll("button") ?? [];
      buttons[0]?.[buttons.length === 1 ? "click" : "focus"]();
    }
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || document.querySelector("dialog[open]")) return;
  if (event.key === "?") return listKeys();
  const control = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]:not(:disabled)`);
  if (!control) return;
  event.preventDefault();
  if (control.matches(TEXT_FIELDS)) return control.focus();
  control.click();
  if (control.type === "radio") control.form.querySelector("textarea")?.focus();
});

document.addEventListener("focusin", (event) => event.target.matches("[data-select]") && event.target.select());

const keysButton = document.getElementById("show-keys");
if (keysButton) Object.assign(keysButton, { hidden: false, onclick: listKeys });

// A live update replaces links, so the focus passes to the new link with the same address.
let focusedLink;
const linksLike = (link) => [...document.links].filter((each) => each.href === link.href);
document.addEventListener("htmx:beforeSwap", () => {
  const link = document.activeElement.closest("a");
  focusedLink = link && { link, position: linksLike(link).indexOf(link) };
});
document.addEventListener("htmx:afterSwap", () => {
  if (!focusedLink || document.activeElement !== document.body) return;
  const links = linksLike(focusedLink.link);
  (links[focusedLink.position] ?? links[0])?.focus({ preventScroll: true });
});

function showLocalTimes() {
  const times = document.querySelectorAll("time[datetime]:not([title])");
  if (!times.length) return;
  const language = document.documentElement.lang;
  const locale = navigator.languages.find((each) => each.startsWith(language)) ?? language;
  const format = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });
  for (const time of times) {
    time.title = time.textContent;
    time.textContent = format.format(new Date(time.dateTime));
  }
}
showLocalTimes();
document.addEventListener("htmx:afterSettle", showLocalTimes);
