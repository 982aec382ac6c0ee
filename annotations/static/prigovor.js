// Small comforts. Every page works without this file.
"use strict";

document.addEventListener("focusin", (event) => event.target.matches("[data-select]") && event.target.select());

// On a phone the rows of navigation scroll sideways.
for (const current of document.querySelectorAll("nav:is(.sections, .tabs) > a[aria-current]")) {
  const row = current.parentElement;
  row.scrollLeft = current.offsetLeft - (row.clientWidth - current.offsetWidth) / 2;
}

function closeMenus({ type, key, target }) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    const isInside = menu.contains(target);
    if (type === "keydown" ? key !== "Escape" : isInside) continue;
    menu.open = false;
    if (isInside) menu.querySelector("summary").focus();
  }
}
document.addEventListener("click", closeMenus);
document.addEventListener("keydown", closeMenus);

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const polls = detail.requestConfig.elt.matches("[hx-trigger^=every]");
  if (polls) document.getElementById("out-of-touch").hidden = Boolean(detail.successful);
});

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

// The server draws charts, and so must know the zone that their time axis is read in.
const site = new URL("..", document.currentScript.src).pathname;
document.cookie = `zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=${site}; samesite=lax`;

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

// A saved reason goes into the text, where it can be edited.
document.addEventListener("change", ({ target: menu }) => {
  if (!menu.matches("select[name=saved]") || !menu.value) return;
  const text = menu.form.querySelector("textarea[name=text]");
  const reason = menu.selectedOptions[0].textContent;
  if (!text.value.includes(reason)) text.value = `${text.value.trim()} ${reason}`.trim();
  menu.value = "";
  // So that the draft follows.
  text.dispatchEvent(new Event("input", { bubbles: true }));
  menu.dispatchEvent(new Event("input"));
});
