// The questions on the coding page: which are shown, which one the keys answer, and what is answered.
//
// Answers are [field name, value] pairs, as a form sends them. With label buttons there are no questions.
"use strict";

const questions = (() => {
  const BOUNCE_MS = 150;
  const form = document.getElementById("coding");
  const all = [...form.querySelectorAll("[data-question]")];
  const inputsOf = (question) => [...question.querySelectorAll(".choice input")];
  const chosenIn = (question) => inputsOf(question).filter((input) => input.checked);
  const shown = () => all.filter((question) => !question.hidden);
  let asked = all;
  let current;
  let lastEnter = -Infinity;

  function applyConditions() {
    for (const question of all) {
      const parent = asked.find((each) => each.dataset.question === question.dataset.parent);
      const when = [...question.querySelectorAll(".condition data")].map((each) => each.value);
      const calledFor = !parent || (!parent.hidden && chosenIn(parent).some((input) => when.includes(input.value)));
      question.hidden = question.disabled = !(asked.includes(question) && calledFor);
      question.querySelector(".errorlist").hidden = true;
      // Without its parent on the page, only the condition says why it is asked.
      for (const condition of question.querySelectorAll(".condition")) condition.hidden = Boolean(parent);
    }
  }

  function makeCurrent(question) {
    current = question;
    for (const each of all) each.classList.toggle("resting", each !== current);
    for (const part of document.querySelectorAll("[data-defines]")) part.hidden = part.dataset.defines !== current.dataset.question;
  }

  function goTo(question = current) {
    if (!question) return;
    makeCurrent(question);
    (question.querySelector("[type=search]") ?? question).focus();
  }

  const move = (by) => goTo(shown()[shown().indexOf(current) + by]);
  const answers = () => shown().flatMap(chosenIn).map((input) => [input.name, input.value]);

  function fill(given) {
    for (const input of all.flatMap(inputsOf)) input.checked = given.some(([name, value]) => name === input.name && value === input.value);
    for (const group of form.querySelectorAll(".searched")) group.dispatchEvent(new Event("refresh"));
    applyConditions();
  }

  function show(card, given = []) {
    if (!all.length) return;
    asked = all.filter((question) => card.questions?.includes(Number(question.dataset.question)) ?? true);
    fill(given);
    goTo(shown()[0]);
  }

  // If an answer is missing, it goes there.
  function areAnswered() {
    const missing = shown().find((question) => !chosenIn(question).length);
    if (!missing) return true;
    missing.querySelector(".errorlist").hidden = missing !== current;
    goTo(missing);
    return false;
  }

  function inWords() {
    const said = (question) => chosenIn(question).map((input) => input.parentElement.querySelector(".chip").textContent).join(" | ");
    return shown().map((question) => (all.length > 1 ? `${question.dataset.name}: ${said(question)}` : said(question))).join("; ");
  }

  const save = () => form.requestSubmit(document.getElementById("save"));

  form.addEventListener("change", ({ target }) => target.matches(".choice input") && applyConditions());
  form.addEventListener("focusin", ({ target }) => all.filter((question) => question.contains(target)).forEach(makeCurrent));
  form.addEventListener("click", ({ target, pointerType }) => {
    if (pointerType !== "mouse" || !target.matches(".choices:not(.searched > *) [type=radio]")) return;
    applyConditions();
    makeCurrent(target.closest("[data-question]"));
    move(1);
  });
  form.addEventListener("found", ({ target }) => {
    if (target.type === "radio") all.length > 1 ? move(1) : save();
  });
  form.addEventListener("keypressed", (event) => {
    if (!event.target.matches(".choice input")) return;
    event.preventDefault();
    if (form.hidden) return;
    const [before, question] = [answers(), current];
    event.target.click();
    move(event.target.type === "radio" ? 1 : 0);
    event.detail.takeBack = () => {
      fill(before);
      makeCurrent(question);
    };
  });

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (!current || form.hidden || event.ctrlKey || event.metaKey || event.isComposing || target.closest("textarea, button, a, summary, dialog")) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    const pages = { PageDown: 1, PageUp: -1 }[key];
    const sentence = document.getElementById("sentence");
    if (key === "Enter") {
      if (!event.repeat && event.timeStamp - lastEnter > BOUNCE_MS) save();
      lastEnter = event.timeStamp;
    } else if (step && !target.closest(".passage, .rule")) {
      move(step);
    } else if (pages && target.closest("[data-question]") && sentence.scrollHeight > sentence.clientHeight) {
      sentence.scrollBy(0, pages * sentence.clientHeight * 0.9);
    } else {
      lastEnter = -Infinity;
      return;
    }
    event.preventDefault();
  });

  return { show, answers, areAnswered, inWords, focus: goTo };
})();
