// A key presses the control that names it in data-key, unless it turns out to be the start of a word.
//
// A press stays open until the typing pauses. If prose follows it, it is taken back, and its character goes
// into the page's text field with the rest. A page can act at once, by handling "keypressed" on the control
// and replacing the press's `keep` and `takeBack`.
"use strict";

(() => {
  const PAUSE_MS = 700;
  const BOUNCE_MS = 150;
  const PROSE_PAUSE_MS = 1_500;
  const MOST_OPEN = 4; // so that a run of label keys is saved as it goes
  const TEXT_FIELDS = "textarea, select, input:not([type=radio], [type=checkbox]), [contenteditable]";
  const SIGNS = { BracketLeft: "[", BracketRight: "]", Slash: "/" };
  const WORD_START = /^(\d+\P{L}|\D+\p{Ll})$/u;
  const KEYED = "[data-key]:not(.resting *)"; // of several questions, the keys answer one
  const NEEDS_REASON = ".choice input:not([data-question] *)";

  let open = []; // presses: {text, key, time, control, keep, takeBack}
  let inProse = false; // on a page that has no field for it
  let writing; // the field or label that was changed last, until Esc: letters are text meanwhile
  let awaitingText; // a field that a key focused: until the pause, keys still work in it
  let choosing; // where Ctrl+Enter left the focus: text goes on from there
  let timer;

  function keepAll() {
    inProse = false;
    awaitingText = null;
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
    // A label is chosen before it is justified. The coding page puts the focus in its search itself.
    const search = [...document.querySelectorAll("form:not(#coding) .searched:not(:has(:checked)) [type=search]")].find((each) => each.checkVisibility());
    const field = (!writing && search) || textFieldNear(writing ?? event.target);
    inProse = !field;
    if (!field) return event.key === " " && event.preventDefault();
    field.focus();
    field.setRangeText(presses.map((press) => press.text).join(""), field.value.length, field.value.length, "end");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  const pageActsOn = (press) => !press.control.dispatchEvent(new CustomEvent("keypressed", { detail: press, bubbles: true, cancelable: true }));

  function choose(control, text) {
    const press = { text, control };
    if (control.disabled || pageActsOn(press)) return open.push(Object.assign(press, { actedAtOnce: true }));
    const earlier = [...control.form.querySelectorAll(`[name="${control.name}"]:checked`)];
    const takeBack = () => {
      if (control.type === "checkbox" && !earlier.includes(control)) control.click();
      for (const each of earlier) if (!each.checked) each.click();
    };
    if (earlier.length) open.push({ ...press, takeBack });
    control.click();
    if (control.type === "checkbox") return; // more ticks may follow
    awaitingText = textFieldNear(control);
    awaitingText?.focus();
  }

  function pressButton(control, { key, timeStamp }) {
    const last = open.at(-1);
    if (last?.control === control && timeStamp - last.time < BOUNCE_MS) return (last.text += key);
    const press = { text: key, key, time: timeStamp, control, keep: () => control.click() };
    const actedAtOnce = pageActsOn(press);
    if (document.activeElement.matches(TEXT_FIELDS)) awaitingText = document.activeElement;
    writing = null;
    // A button that leads to another page is pressed once, because nothing of that page is in view yet.
    if (!actedAtOnce) for (const earlier of open) earlier.keep = null;
    open.push(Object.assign(press, { actedAtOnce }));
  }

  const isLabel = (control) => control.matches(".choice input");

  function continuesAWord(control, key) {
    const last = open.at(-1);
    if (isLabel(control)) return Boolean(last) && !isLabel(last.control) && !last.actedAtOnce;
    if (writing && !/\d/.test(control.dataset.key)) return true;
    if (!last) return false;
    if (control.matches(TEXT_FIELDS)) return true;
    return !last.actedAtOnce && last.key !== key;
  }

  function onCharacter(event) {
    const name = nameOf(event);
    const control = document.querySelector(`${KEYED}[data-key="${CSS.escape(name)}"]`);
    if (inProse || !control || continuesAWord(control, event.key)) {
      const typed = open.map((press) => press.text).join("") + event.key;
      if (open.length && !open[0].actedAtOnce && isLabel(open[0].control) && !WORD_START.test(typed)) keepAll();
      return typeInstead(event);
    }
    event.preventDefault();
    if (control.matches(TEXT_FIELDS)) control.focus();
    else if (isLabel(control)) choose(control, event.key);
    else if (control.href && !textFieldNear(control)) control.click();
    else pressButton(control, event);
    if (/\d/.test(name)) for (const press of open.splice(0, open.length - MOST_OPEN)) press.keep?.();
  }

  function send(target) {
    const written = [...document.querySelectorAll("textarea")].find((each) => each.value !== each.defaultValue);
    const field = target.matches(TEXT_FIELDS) ? target : textFieldNear(writing ?? written ?? target);
    if (!field?.form) return;
    writing = null;
    const own = [...field.closest(".card, form").querySelectorAll("button:enabled")];
    if (own.length > 1 && own[0].dataset.key) {
      // Between two outcomes, or a row of labels, the person chooses. On a button, the next space would.
      choosing = Object.assign(own[0].parentElement, { tabIndex: -1 });
      choosing.focus();
    } else {
      (own.length === 1 ? own[0] : field.form.querySelector("button:enabled"))?.click();
    }
  }

  function listKeys() {
    const dialog = document.getElementById("keys");
    const list = dialog.querySelector("dl");
    list.querySelectorAll(".of-page").forEach((item) => item.remove());
    for (const control of document.querySelectorAll(`${KEYED}:not(:disabled)`)) {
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
      if (key !== "Enter") return;
      if (event.repeat || inProse || open.some((press) => press.keep && !press.actedAtOnce)) event.preventDefault();
      if (!inProse) keepAll();
    } else if (key === " " && target === choosing) {
      typeInstead(event);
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
    if (target.matches(`textarea, ${NEEDS_REASON}`)) writing = target;
    awaitingText = null;
  });
  document.addEventListener("submit", () => (writing = null));

  // A click comes after the keys before it, and replaces one that has not acted yet.
  document.addEventListener("pointerdown", () => {
    open = open.filter((press) => press.actedAtOnce);
    keepAll();
  });

  document.addEventListener("click", ({ target, pointerType }) => {
    if (pointerType === "mouse" && target.matches(`${NEEDS_REASON}[type=radio]`)) textFieldNear(target)?.focus();
  });
  document.addEventListener("found", ({ target }) => target.matches(`${NEEDS_REASON}[type=radio]`) && textFieldNear(target)?.focus());

  const keysButton = document.getElementById("show-keys");
  if (keysButton) Object.assign(keysButton, { hidden: false, onclick: listKeys });
})();
