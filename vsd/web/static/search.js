// The search box and its completions.

import { h } from "./page.js";
import { isPattern } from "./queries.js";
import { api } from "./server.js";
import { currentState, go, urlOf } from "./state.js";

// A search from any other view opens the word's sketch.
const VIEWS_OF_A_WORD = ["concordance", "senses", "charts", "compare", "label"];

export function setUpSearch() {
  const input = document.querySelector("#word");
  const list = document.querySelector("#suggestions");
  let active = -1;
  let latest = 0;

  function highlight(place) {
    active = place;
    [...list.children].forEach((item, at) => item.setAttribute("aria-selected", at === place));
    input.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
  }

  function show(words) {
    latest++;
    list.replaceChildren(...words.map((word, at) =>
      h("li", { id: `suggestion-${at}`, role: "option", onmousedown: () => search(word) }, word)));
    list.hidden = !words.length;
    input.setAttribute("aria-expanded", !list.hidden);
    highlight(-1);
  }

  function search(word) {
    const { rank, view, inventory } = currentState();
    show([]);
    // The desk's keys would otherwise type into the box.
    if (view === "label") document.querySelector("main").focus();
    if (isPattern(word)) go(urlOf({ view: "concordance", query: word }));
    else if (word) go(urlOf(VIEWS_OF_A_WORD.includes(view) ? { view, word, inventory } : { view: "sketch", word, rank }));
  }

  input.addEventListener("input", async () => {
    const ticket = ++latest;
    const prefix = input.value.trim();
    const words = prefix ? await api("complete", { prefix, corpus: currentState().corpus }).catch(() => []) : [];
    if (ticket === latest) show(words);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (list.hidden || !(step || event.key === "Escape")) return;
    event.preventDefault();
    if (step) highlight((Math.max(active, step < 0 ? 0 : -1) + step + list.children.length) % list.children.length);
    else show([]);
  });
  input.addEventListener("blur", () => show([]));
  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    search(list.children[active]?.textContent ?? input.value.trim());
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
    event.preventDefault();
    input.select();
  });
}
