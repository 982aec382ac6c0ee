// Choosing labels: "none of these" excludes the others, and a long list is searched by typing.
"use strict";

(() => {
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase().trim();

  // Lower is better: the whole name, its start, the starts of its words, anywhere in it.
  function rank(name, typed) {
    const words = typed.split(/\s+/);
    const fits = [name === typed, name.startsWith(typed), words.every((word) => ` ${name}`.includes(` ${word}`)), words.every((word) => name.includes(word))];
    return fits.indexOf(true);
  }

  function offerSearch(group, search, inputs) {
    const definition = group.querySelector(".definition");
    const names = new Map(inputs.map((input) => [input, fold(input.parentElement.textContent)]));
    const list = group.querySelector(".choices");
    let matches = inputs;
    let candidate; // what Enter chooses

    function point(input) {
      candidate?.parentElement.classList.remove("candidate");
      candidate = input;
      candidate?.parentElement.classList.add("candidate");
      const shown = candidate ? [candidate] : inputs.filter((each) => each.checked);
      const textContent = shown.map((each) => each.parentElement.textContent.trim()).join(", ");
      const meaning = shown.length === 1 ? (shown[0].dataset.definition ?? "") : "";
      definition.replaceChildren(Object.assign(document.createElement("strong"), { textContent }), " ", matches.length ? meaning : definition.dataset.noMatch);
      list.scrollTop = (shown[0]?.parentElement.offsetTop ?? 0) - list.clientHeight / 3;
    }

    function filter() {
      const typed = fold(search.value);
      const ranks = new Map(inputs.map((input) => [input, rank(names.get(input), typed)]));
      for (const [input, place] of ranks) {
        input.parentElement.hidden = place < 0;
        input.parentElement.style.order = place;
      }
      matches = inputs.filter((input) => ranks.get(input) >= 0 && !input.disabled).sort((one, other) => ranks.get(one) - ranks.get(other));
      point(typed ? matches[0] : undefined);
    }

    search.addEventListener("input", filter);
    search.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (event.key === "Enter") event.preventDefault();
      if (!search.value || event.isComposing || !(step || event.key === "Enter")) return;
      event.preventDefault();
      event.stopPropagation();
      if (step) return point(matches[matches.indexOf(candidate) + step] ?? candidate);
      const chosen = candidate;
      if (!chosen) return;
      chosen.click();
      group.dispatchEvent(new Event("refresh"));
      chosen.dispatchEvent(new Event("found", { bubbles: true }));
    });
    group.addEventListener("change", ({ target }) => {
      if (target === search) return;
      // The list stays where it is under the pointer.
      const { scrollTop } = list;
      point();
      list.scrollTop = scrollTop;
    });
    group.addEventListener("refresh", () => {
      search.value = "";
      filter();
    });
    search.parentElement.hidden = definition.hidden = false;
    filter();
  }

  for (const group of document.querySelectorAll(".label-choices")) {
    const inputs = [...group.querySelectorAll(".choice input")];
    group.addEventListener("input", ({ target }) => {
      if (!target.checked) return;
      for (const other of inputs) if ("none" in other.dataset !== "none" in target.dataset) other.checked = false;
    });
    const search = group.querySelector("[type=search]");
    if (search) offerSearch(group, search, inputs);
  }
})();
