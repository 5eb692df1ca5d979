// The search box and its completions.

import { h } from "./page.js";
import { api } from "./server.js";
import { change, currentState, go, urlOf } from "./state.js";

// The views that a search stays in, by what was typed. From any other, a word opens its sketch, and the rest their lines.
const OF_PATTERNS = ["concordance", "charts", "collocates", "events"];
const OF_PHRASES = [...OF_PATTERNS, "senses", "trends", "clusters", "label"];
const STAYS = { pattern: OF_PATTERNS, phrase: OF_PHRASES, word: [...OF_PHRASES, "sketch", "similar", "compare"] };
const OF_THE_LAST_SEARCH = Object.fromEntries(["query", "forms", "pos", "count", "verb", "subject", "object", "part"].map((name) => [name, undefined]));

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

  /** A late answer leaves a word chosen that the arrows have reached since the last letter was typed. */
  function show(words) {
    const chosen = list.children[active]?.textContent;
    latest++;
    list.replaceChildren(...words.map((word, at) =>
      h("li", { id: `suggestion-${at}`, role: "option", onmousedown: () => input.form.requestSubmit(), onpointerdown: () => highlight(at) }, word)));
    list.hidden = !words.length;
    input.setAttribute("aria-expanded", !list.hidden);
    highlight(words.indexOf(chosen));
  }

  async function search(word) {
    const { view, corpus } = currentState();
    show([]);
    if (!word) return;
    // The desk's keys would otherwise type into the box.
    if (view === "label") document.querySelector("main").focus();
    document.querySelector("#loading").hidden = false;
    const kind = await api("page/kind", { query: word, corpus }).catch(() => "word");
    if (STAYS[kind].includes(view)) change({ ...OF_THE_LAST_SEARCH, word });
    else go(urlOf({ view: kind === "word" ? "sketch" : "concordance", word }));
  }

  input.addEventListener("input", async () => {
    const ticket = ++latest;
    highlight(-1);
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
