// Coding without waiting for the network. The page works without this file, one request at a time.
//
// A key is tied to the sentence on screen at once, and the next one is shown from those already fetched.
// Steps are then sent in order, each under a key of its own, so that sending one again is harmless.
"use strict";

(() => {
  const TIMEOUT_MS = 20_000;
  const RETRY_MS = 2_000;
  const part = (id) => document.getElementById(id);
  const form = part("coding");
  const undoButton = part("undo").elements.step;
  const fields = form.elements;
  const storageKey = `coding ${form.action}`;

  const { outbox = [], notes = {}, begun = {}, onScreen } = JSON.parse(sessionStorage.getItem(storageKey)) ?? {};
  const served = JSON.parse(part("served").textContent);
  if (served.inTraining) {
    // Each answer is followed by a page with the reference, so nothing is queued.
    if (served.cards.length) questions.show(served.cards[0], questions.answers());
    form.addEventListener("submit", (event) => event.submitter === part("save") && !questions.areAnswered() && event.preventDefault());
    return;
  }
  const open = new Set(); // steps that wait in the outbox, because their key may yet turn out to begin a word
  const done = []; // labels and skips that can be undone, the latest last
  const unsent = (card) => outbox.some((step) => step.card.id === card.id);
  let deck = served.cards.filter((card) => !unsent(card)); // the first is on screen
  let left = Number(part("left").dataset.count);
  let shownCard;
  let sending = false;
  let refused = false;

  const remember = () => sessionStorage.setItem(storageKey, JSON.stringify({ outbox, notes, begun, onScreen: refused ? null : deck[0]?.id }));

  const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent, dir: "auto" });

  function showPassage({ text, context = [], before = [], after = [] }) {
    const sentence = part("sentence");
    // Unchanged text is left alone, or a screen reader would read it twice.
    if (sentence.textContent !== text) sentence.textContent = text;
    sentence.classList.toggle("long", text.length > sentence.dataset.longFrom);
    const around = {
      ".context": context.flatMap(([name, value]) => [element("dt", name), element("dd", value)]),
      ".before > div": before.map((each) => element("p", each)),
      ".after > div": after.map((each) => element("p", each)),
    };
    for (const [place, children] of Object.entries(around)) {
      form.querySelector(place).replaceChildren(...children);
      form.querySelector(place).closest("[tabindex]").hidden = !children.length;
    }
    for (const each of sentence.parentElement.children) each.scrollTop = 0;
  }

  function render() {
    const card = refused ? undefined : deck[0];
    form.hidden = part("skip").disabled = !card;
    if (card && card !== shownCard) {
      fields.sentence.value = card.id;
      showPassage(card);
      questions.show(card, begun[card.id]);
    }
    shownCard = card;
    if (card && fields.text.value !== (notes[card.id] ?? "")) fields.text.value = notes[card.id] ?? "";
    undoButton.disabled = refused || !done.length;
    part("waiting").hidden = Boolean(card) || refused || !outbox.length;
    part("start").hidden = Boolean(card) || refused || outbox.length > 0;
    part("refused").hidden = !refused;
    part("saving").hidden = !outbox.length;
    part("saved").hidden = outbox.length > 0 || refused || !done.length;
    part("unsaved").textContent = outbox.length;
    part("left").textContent = Math.max(left, 0).toLocaleString(document.documentElement.lang);
    const last = done.at(-1);
    part("last").hidden = !last;
    part("last-label").textContent = last?.label || part("last").dataset.skipped;
    part("last-text").textContent = last?.card.text;
    remember();
  }

  async function post(step) {
    const body = new URLSearchParams({ ...step.sent, csrfmiddlewaretoken: fields.csrfmiddlewaretoken.value });
    for (const answer of step.answers ?? []) body.append(...answer);
    if (!done.length) body.set("want", "previous");
    const headers = { Accept: "application/json" };
    for (;;) {
      try {
        const response = await fetch(form.action, { method: "POST", body, headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
        const answer = await response.json();
        if (answer.cards || answer.refusal) return answer;
      } catch {
        // No answer, or a page in its place: the server is down, or the coder has been signed out.
      }
      part("retrying").hidden = false;
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }

  function showRefusal({ card, label, sent }, why) {
    const item = document.createElement("li");
    for (const [tag, textContent] of [["blockquote", card.text], ["strong", label], ["blockquote", sent.text], ["p", why]]) {
      if (textContent) item.append(element(tag, textContent));
    }
    part("refused").querySelector("ol").append(item);
    if (sent.text) notes[card.id] = sent.text;
    refused = true;
  }

  // The sentence on screen stays, whatever the answer says: the coder may be about to press a key.
  function restock(hand) {
    const held = (card) => hand.some((each) => each.id === card.id);
    deck = deck.filter((card, position) => position === 0 || held(card) || unsent(card));
    // Other coders' work may have changed what is missing.
    deck = deck.map((card, position) => (position && !unsent(card) && hand.find((each) => each.id === card.id)) || card);
    deck.push(...hand.filter((card) => !unsent(card) && !deck.some((each) => each.id === card.id)));
  }

  // The server knows the steps from before this page was loaded, once it has all of this page's.
  function recall(previous) {
    if (previous && !done.length && !outbox.length) done.push(previous);
  }

  async function send() {
    if (sending) return;
    sending = true;
    while (outbox.length && !open.has(outbox[0])) {
      const answer = await post(outbox[0]);
      const step = outbox.shift();
      part("retrying").hidden = true;
      if (answer.refusal) showRefusal(step, answer.refusal);
      else restock(answer.cards);
      recall(answer.previous);
      render();
    }
    sending = false;
  }

  function putAway(step) {
    done.push(step);
    deck = deck.filter((card) => card.id !== step.card.id);
    if (step.label) {
      delete notes[step.card.id];
      delete begun[step.card.id];
      left -= 1;
    }
  }

  function bringBack() {
    const step = done.pop();
    deck = [step.card, ...deck.filter((card) => card.id !== step.card.id)];
    if (step.label) {
      notes[step.card.id] = step.note;
      begun[step.card.id] = step.answers;
      left += 1;
    }
    return step;
  }

  // Shows the button's effect, and returns the two ways to go on from there.
  function take(button) {
    const undoing = button === undoButton;
    const saving = button === part("save");
    if (button.disabled || (form.hidden && !undoing) || (saving && !questions.areAnswered())) return { keep: null };
    const label = saving ? questions.inWords() : button.name === "label" ? button.value : "";
    const answers = saving ? [...new FormData(form)].filter(([name]) => /^(asked|label|answer-\d+)$/.test(name)) : [];
    const step = undoing ? bringBack() : { card: deck[0], label, answers, note: fields.text.value };
    if (!undoing) putAway(step);
    const values = undoing ? { step: step.label ? "undo" : "unskip" } : { ...(!saving && { [button.name]: button.value }), text: step.note };
    const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const queued = { card: step.card, label, answers, sent: { ...values, sentence: step.card.id, seen_entry: fields.seen_entry.value, request_key: key } };
    outbox.push(queued);
    open.add(queued);
    render();
    // On the button, Space or Enter would press it again for the next sentence.
    document.activeElement.blur();
    part("sentence").focus({ preventScroll: true });
    questions.focus();
    if (saving) part("sentence").scrollIntoView({ block: "nearest" });
    return {
      keep() {
        open.delete(queued);
        send();
      },
      takeBack() {
        open.delete(outbox.pop());
        if (undoing) putAway(step);
        else bringBack();
        render();
      },
    };
  }

  for (const each of [form, part("undo")]) {
    each.addEventListener("submit", (event) => {
      event.preventDefault();
      take(event.submitter).keep?.();
    });
  }

  document.addEventListener("keypressed", (event) => {
    if (!event.target.matches("button")) return;
    event.preventDefault();
    Object.assign(event.detail, take(event.target));
  });

  function keepDraft() {
    notes[fields.sentence.value] = fields.text.value;
    begun[fields.sentence.value] = questions.answers();
    remember();
  }

  fields.text.addEventListener("input", keepDraft);
  form.addEventListener("change", ({ target }) => target.matches(".choice input") && keepDraft());

  addEventListener("beforeunload", (event) => outbox.length && event.preventDefault());
  if (fields.text.value) notes[fields.sentence.value] = fields.text.value;
  if (questions.answers().length) begun[fields.sentence.value] = questions.answers();
  deck.sort((one, other) => (other.id === onScreen) - (one.id === onScreen));
  recall(served.previous);
  render();
  send();
})();
