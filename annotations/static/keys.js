// A key presses the control that names it in data-key, unless it turns out to be the start of a word.
//
// A press stays open until the typing pauses. If prose follows it, it is taken back, and its character goes
// into the page's text field with the rest. A page can act at once, by handling "keypressed" on the control
// and replacing the press's `keep` and `takeBack`.
"use strict";

(() => {
  const PAUSE_MS = 500;
  const PROSE_PAUSE_MS = 1_500;
  const MOST_OPEN = 4; // so that a run of label keys is saved as it goes
  const TEXT_FIELDS = "textarea, select, input:not([type=radio], [type=checkbox]), [contenteditable]";
  const SIGNS = { BracketLeft: "[", BracketRight: "]", Slash: "/" };
  const WORD_START = /^(\d+\s|\D+\p{Ll})$/u;

  let open = []; // presses: {text, control, keep, takeBack}
  let inProse = false; // on a page that has no field for it
  let writing; // the field or label that was changed last, until Esc: letters are text meanwhile
  let awaitingText; // a field that a label key focused: until it gets text, the label keys still work
  let timer;

  function keepAll() {
    inProse = false;
    for (const press of open.splice(0)) press.keep?.();
  }

  function awaitPause() {
    clearTimeout(timer);
    timer = setTimeout(keepAll, inProse ? PROSE_PAUSE_MS : PAUSE_MS);
  }

  // Digits and signs go by their place on any layout, and so do letters where they are not Latin.
  function nameOf({ key, code, shiftKey }) {
    if (/^\d$/.test(key)) return key;
    if (shiftKey) return /\p{L}/u.test(key) ? "" : key;
    const byPlace = code.startsWith("Digit") || (code.startsWith("Key") && !/[\p{ASCII}\p{sc=Latin}]/u.test(key));
    if (byPlace) return code.at(-1).toLowerCase();
    return (!Object.values(SIGNS).includes(key) && SIGNS[code]) || key.toLowerCase();
  }

  function textFieldNear(element) {
    const fields = [...document.querySelectorAll("textarea:not([readonly])")].filter((each) => each.checkVisibility());
    return fields.find((each) => each === element) ?? fields.find((each) => each.form === element.form) ?? fields[0];
  }

  // The browser then types the key itself into whatever has the focus.
  function typeInstead(event) {
    const presses = open.splice(0);
    for (const press of presses.toReversed()) press.takeBack?.();
    const field = textFieldNear(writing ?? event.target);
    inProse = !field;
    if (!field) return event.key === " " && event.preventDefault();
    field.focus();
    field.setRangeText(presses.map((press) => press.text).join(""), field.value.length, field.value.length, "end");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function choose(radio, text) {
    const earlier = radio.form.querySelector(`[name="${radio.name}"]:checked`);
    if (earlier) open.push({ text, control: radio, takeBack: () => earlier.click() });
    radio.click();
    awaitingText = textFieldNear(radio);
    awaitingText?.focus();
  }

  function pressButton(control, text) {
    const press = { text, control, keep: () => control.click() };
    const actedAtOnce = !control.dispatchEvent(new CustomEvent("keypressed", { detail: press, bubbles: true, cancelable: true }));
    writing = null;
    // A button that leads to another page is pressed once, because nothing of that page is in view yet.
    if (!actedAtOnce) for (const earlier of open) earlier.keep = null;
    open.push(Object.assign(press, { actedAtOnce }));
  }

  function continuesAWord(control, key) {
    const last = open.at(-1);
    if (control.type === "radio") return Boolean(last) && last.control.type !== "radio";
    if (writing && !/\d/.test(control.dataset.key)) return true;
    if (!last) return false;
    if (control.matches(TEXT_FIELDS)) return !/\d/.test(last.text);
    return !last.actedAtOnce && last.text !== key;
  }

  function onCharacter(event) {
    const name = nameOf(event);
    const control = document.querySelector(`[data-key="${CSS.escape(name)}"]`);
    if (inProse || !control || continuesAWord(control, event.key)) {
      const typed = open.map((press) => press.text).join("") + event.key;
      if (open[0]?.control.type === "radio" && !WORD_START.test(typed)) keepAll();
      return typeInstead(event);
    }
    event.preventDefault();
    if (control.matches(TEXT_FIELDS)) control.focus();
    else if (control.type === "radio") control.disabled || choose(control, event.key);
    else if (control.href && !textFieldNear(control)) control.click();
    else pressButton(control, event.key);
    if (/\d/.test(name)) for (const press of open.splice(0, open.length - MOST_OPEN)) press.keep?.();
  }

  function send(target) {
    const written = [...document.querySelectorAll("textarea")].find((each) => each.value !== each.defaultValue);
    const field = target.matches(TEXT_FIELDS) ? target : textFieldNear(writing ?? written ?? target);
    if (!field?.form) return;
    writing = null;
    const own = [...field.closest(".card, form").querySelectorAll("button")];
    // Between two outcomes, or a row of labels, the choice is left to the person.
    if (own.length > 1 && own[0].dataset.key) own[0].focus();
    else (own.length === 1 ? own[0] : field.form.querySelector("button"))?.click();
  }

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
    const { key = "", target } = event;
    const typing = open.length > 0 || inProse;
    if (document.querySelector("dialog[open]") || ["Shift", "AltGraph", "CapsLock"].includes(key)) return;
    if (key === "Enter" && (event.ctrlKey || event.metaKey) && (writing || !target.href)) {
      event.preventDefault();
      if (!event.repeat) send(target);
    } else if (key === "Escape") {
      if (target.matches(`${TEXT_FIELDS}, input`)) target.blur();
      writing = null;
      keepAll();
    } else if (target.matches(TEXT_FIELDS) && target !== awaitingText) {
      // Ordinary typing.
    } else if (event.ctrlKey || event.metaKey || event.altKey || !/^(.|Dead|Process)$/u.test(key)) {
      if (key === "Enter" && (event.repeat || inProse)) event.preventDefault();
    } else if (key === " " && !typing) {
      if (event.repeat && target.matches("button")) event.preventDefault();
    } else if (event.repeat) {
      event.preventDefault();
    } else if (key === "?" && !typing) {
      listKeys();
    } else if (document.querySelector("[data-key]")) {
      onCharacter(event);
      awaitPause();
    }
  });

  document.addEventListener("input", ({ target }) => {
    if (target.matches("textarea, [type=radio]")) writing = target;
    awaitingText = null;
  });
  document.addEventListener("submit", () => (writing = null));

  // A click comes after the keys before it, and replaces one that has not acted yet.
  document.addEventListener("pointerdown", () => {
    awaitingText = null;
    open = open.filter((press) => press.actedAtOnce);
    keepAll();
  });

  document.addEventListener("click", ({ target, pointerType }) => {
    if (pointerType === "mouse" && target.matches("[type=radio][data-key]")) textFieldNear(target)?.focus();
  });

  const keysButton = document.getElementById("show-keys");
  if (keysButton) Object.assign(keysButton, { hidden: false, onclick: listKeys });
})();
