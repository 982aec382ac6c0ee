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
  const undoForm = part("undo");
  const fields = form.elements;
  const storageKey = `coding ${form.dataset.coder} ${form.action}`;

  const outbox = JSON.parse(sessionStorage.getItem(storageKey)) ?? [];
  const done = []; // labels and skips that can be undone, the latest last
  const unsent = (card) => outbox.some((step) => step.card.id === card.id);
  let deck = JSON.parse(part("cards").textContent).filter((card) => !unsent(card)); // the first is on screen
  let left = Number(part("left").dataset.count);
  let sending = false;
  let refused = false;

  function render() {
    const card = refused ? undefined : deck[0];
    if (card && (fields.sentence.value !== String(card.id) || form.hidden)) {
      fields.sentence.value = card.id;
      fields.text.value = card.note ?? "";
      part("sentence").textContent = card.text;
      part("sentence").scrollTop = 0;
    }
    form.hidden = part("skip").disabled = !card;
    undoForm.elements.step.disabled = refused || !(done.length || undoForm.elements.sentence.value);
    part("waiting").hidden = Boolean(card) || refused || !outbox.length;
    part("start").hidden = Boolean(card) || refused || outbox.length > 0;
    part("refused").hidden = !refused;
    part("saving").hidden = !outbox.length;
    part("saved").hidden = outbox.length > 0 || refused || !done.length;
    part("unsaved").textContent = outbox.length;
    part("left").textContent = Math.max(left, 0).toLocaleString(document.documentElement.lang);
    const last = done.at(-1);
    part("last").textContent = last?.sent.label ? `${last.sent.label}: ${last.card.text}` : "";
  }

  async function post(step) {
    const body = new URLSearchParams({ ...step.sent, csrfmiddlewaretoken: fields.csrfmiddlewaretoken.value });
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

  function showRefusal({ card, sent }, why) {
    const item = document.createElement("li");
    for (const [tag, textContent] of [["blockquote", card.text], ["strong", sent.label], ["p", sent.text], ["p", why]]) {
      if (textContent) item.append(Object.assign(document.createElement(tag), { textContent }));
    }
    part("refused").querySelector("ol").append(item);
    refused = true;
  }

  // The sentence on screen stays, whatever the answer says: the coder may be about to press a key.
  function restock(hand) {
    const held = (card) => hand.some((each) => each.id === card.id);
    deck = deck.filter((card, position) => position === 0 || held(card) || unsent(card));
    deck.push(...hand.filter((card) => !unsent(card) && !deck.some((each) => each.id === card.id)));
  }

  const remember = () => sessionStorage.setItem(storageKey, JSON.stringify(outbox));

  async function send() {
    if (sending) return;
    sending = true;
    while (outbox.length) {
      const answer = await post(outbox[0]);
      const step = outbox.shift();
      remember();
      part("retrying").hidden = true;
      if (answer.refusal) showRefusal(step, answer.refusal);
      else restock(answer.cards);
      render();
    }
    sending = false;
  }

  function enqueue(card, values) {
    const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const step = { card, sent: { ...values, sentence: card.id, seen_entry: fields.seen_entry.value, request_key: key } };
    outbox.push(step);
    remember();
    send();
    return step;
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (form.hidden) return;
    const { name, value } = event.submitter;
    const card = { ...deck.shift(), note: fields.text.value };
    done.push(enqueue(card, { [name]: value, text: card.note }));
    if (name === "label") left -= 1;
    undoForm.elements.sentence.value = "";
    render();
  });

  undoForm.addEventListener("submit", (event) => {
    // A label from before this page was loaded is undone by the form itself.
    if (!done.length) return;
    event.preventDefault();
    const { card, sent } = done.pop();
    if (sent.label) {
      enqueue(card, { step: "undo" });
      left += 1;
    }
    if (deck.length) deck[0].note = fields.text.value;
    deck = [card, ...deck.filter((each) => each.id !== card.id)];
    render();
  });

  addEventListener("beforeunload", (event) => outbox.length && event.preventDefault());
  render();
  send();
})();
