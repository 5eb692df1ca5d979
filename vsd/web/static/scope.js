// The scope: which corpora and which of their documents every view is about. It is always in sight.

import { filterChips, filterForm } from "./filters.js";
import { counted, fill, h, number } from "./page.js";
import { filtersOf } from "./queries.js";
import { currentState, go, query, scopeOf, stateOf, urlOf, viewOf } from "./state.js";

const holder = document.querySelector("#scope");
export const corpusNames = (overview) => [...overview.corpora.map((each) => each.corpus), overview.builtin].filter(Boolean);

/** Take the corpora that have been removed out of the URL, and return their names. */
export function withoutLostCorpora(overview) {
  const state = currentState();
  const isThere = (name) => corpusNames(overview).includes(name);
  const lost = [...state.corpus, state.against_corpus].filter((name) => name && name !== "*" && !isThere(name));
  const corpus = state.corpus.filter(isThere);
  // Filters were chosen for text that is no longer there.
  const isTextGone = (state.corpus.length > 0 && !corpus.length) || !overview.corpora.length;
  if (lost.length || (isTextGone && (filtersOf(state).length || state.where))) {
    const view = { ...viewOf(state), against_corpus: lost.includes(state.against_corpus) ? undefined : state.against_corpus };
    history.replaceState(null, "", query({ ...view, ...(isTextGone ? {} : scopeOf(state)), corpus }) + location.hash);
  }
  return lost;
}

export function showScope(state, { overview, scope, extent, lost }) {
  const names = scope.corpus.length ? scope.corpus : overview.default;
  const editor = h("div", { id: "scope-editor", hidden: true });
  const toggle = h("button", { id: "change-scope", "aria-expanded": "false", "aria-controls": editor.id }, "Change");
  const open = (isOpen) => {
    editor.hidden = !isOpen;
    toggle.setAttribute("aria-expanded", isOpen);
    fill(editor, isOpen && scopeForm(state, overview, names));
    (editor.querySelector("input") ?? toggle).focus();
  };
  toggle.addEventListener("click", () => open(editor.hidden));
  editor.addEventListener("keydown", (event) => event.key === "Escape" && open(false));
  const without = (name) => urlOf(viewOf(state), { ...scopeOf(state), [name]: undefined }) + location.hash;
  const size = !extent ? "no words" : extent.words ? counted(extent.words, "word") : "counts only";
  fill(holder,
    h("div", { class: "summary" },
      h("span", { class: "quiet" }, "Text"),
      h("strong", {}, names.join(", ")),
      filterChips(state, "", without),
      h("span", { id: "size" }, size),
      toggle),
    lost.length > 0 && h("p", { role: "status" }, `${lost.join(", ")} is no longer in the index, so it is left out.`),
    editor);
}

function scopeForm(state, overview, chosen) {
  const words = Object.fromEntries(overview.corpora.map((each) => [each.corpus, each.words]));
  const filters = h("div");
  const ticked = () => new FormData(made).getAll("corpus");
  const showFilters = (values) => fill(filters, filterForm(values, "", ticked()));
  const boxes = corpusNames(overview).map((name) => h("label", {},
    h("input", { type: "checkbox", name: "corpus", value: name, checked: chosen.includes(name) }),
    ` ${name} `, h("small", {}, words[name] ? number(words[name]) : "counts only")));
  const apply = (event) => {
    event.preventDefault();
    const values = stateOf(new FormData(made));
    const isUsual = values.corpus.join() === overview.default.join();
    document.querySelector("#change-scope").focus();
    go(urlOf(viewOf(state), { ...values, corpus: isUsual ? [] : values.corpus }) + location.hash);
  };
  const made = h("form", { onsubmit: apply },
    h("fieldset", { onchange: () => showFilters(stateOf(new FormData(made))) }, h("legend", {}, "Corpora"), h("div", { class: "choices" }, boxes)),
    filters,
    h("button", { class: "primary" }, "Apply"));
  showFilters(state);
  return made;
}
