// The scope: which corpora and which of their documents every view is about. It is always in sight.

import { removal } from "./controls.js";
import { filterForm } from "./filters.js";
import { chips, counted, fill, h, number } from "./page.js";
import { api } from "./server.js";
import { correct, currentState, go, link, scopeOf, stateOf, urlOf, viewOf } from "./state.js";
import { failure, later } from "./waiting.js";
import { filtersInWords, filtersOf, inWords, whereOf } from "./where.js";

const holder = document.querySelector("#scope");
export const corpusNames = (overview) => [...overview.corpora.map((each) => each.corpus), overview.builtin].filter(Boolean);

/** A scope as the API takes it. */
export function asked(scope, overview) {
  const corpus = [scope.corpus ?? []].flat();
  return { corpus: corpus.length || overview.default.length ? corpus : [overview.builtin], where: whereOf(scope) };
}

/** What every view may need: the corpora, the scope as the API takes it, and its extent. `lost` says what has gone from it. */
export async function contextNow() {
  const overview = await api("corpora");
  const lost = dropLostCorpora(overview);
  const measure = (scope) => api("scope", scope).then((extent) => ({ extent }), (error) => ({ error }));
  const whole = await measure({ corpus: asked(currentState(), overview).corpus });
  if (whole.extent) lost.push(...dropLostFilters(whole.extent));
  const scope = asked(currentState(), overview);
  return { overview, scope, lost, ...(scope.where ? await measure(scope) : whole) };
}

function dropLostCorpora(overview) {
  const { corpus, against_corpus: other } = currentState();
  const lost = [...corpus, other].filter((name) => name && name !== "*" && !corpusNames(overview).includes(name));
  if (lost.length) correct({ corpus: corpus.filter((name) => !lost.includes(name)), against_corpus: !lost.includes(other) && other });
  return lost.map((name) => `${name} is no longer in the index, so it is left out.`);
}

/** Those of a field that the text lacks, or that now holds another kind of value. */
function dropLostFilters({ fields }) {
  const fits = ([, name, sign]) => fields.some((field) => field.name === name && (sign === "in" || field.kind !== "text"));
  const lost = ["", "against."].flatMap((prefix) => filtersOf(currentState(), prefix)).filter((filter) => !fits(filter));
  if (lost.length) correct(Object.fromEntries(lost.map(([name]) => [name, undefined])));
  if (currentState().not && !whereOf(currentState())) correct({ not: undefined });
  return [...new Set(lost.map(([, field]) => `This text cannot be narrowed by ${field}, so that choice is left out.`))];
}

/** The server's message quotes the filter, so it is shown only to a user who has typed one. */
export function scopeFailure({ error, scope }) {
  const state = currentState();
  if (!scope.where) return failure(error);
  return h("div", { class: "empty", role: "alert" },
    h("h2", {}, "No text is chosen"),
    h("p", {}, state.where || error.status !== 404 ? error.message : `No document fits your choice, which is ${inWords(state)}.`),
    chips(link(viewOf(state), "Take the filters away", { class: "chip" }, { corpus: state.corpus })));
}

export function showScope({ overview, scope, extent, lost }) {
  const state = currentState();
  const editor = h("div", { id: "scope-editor", hidden: true });
  const toggle = h("button", { id: "change-scope", "aria-expanded": "false", "aria-controls": editor.id }, "Change");
  const open = (isOpen) => {
    editor.hidden = !isOpen;
    toggle.setAttribute("aria-expanded", isOpen);
    fill(editor, isOpen && later("Reading the corpora", api("corpora").then((now) => scopeForm(state, now))));
    toggle.focus();
  };
  toggle.addEventListener("click", () => open(editor.hidden));
  holder.onkeydown = (event) => {
    if (event.key !== "Escape" || editor.hidden) return;
    event.preventDefault();
    open(false);
  };
  const without = ([name, text]) => removal(text, urlOf(viewOf(state), { ...scopeOf(state), [name]: undefined }));
  fill(holder,
    h("div", { class: "summary" },
      h("span", { class: "quiet" }, "Text"),
      h("strong", {}, (scope.corpus.length ? scope.corpus : overview.default).join(", ")),
      state.not && without(["not", "all but"]),
      filtersInWords(state).map(without),
      h("span", { id: "size" }, !extent ? "no words" : extent.words ? counted(extent.words, "word") : "counts only"),
      toggle),
    lost.length > 0 && h("p", { role: "status" }, lost.join(" ")),
    editor);
}

function scopeForm(state, overview) {
  const words = Object.fromEntries(overview.corpora.map((each) => [each.corpus, each.words]));
  const { corpus } = asked(state, overview);
  const chosen = corpus.length ? corpus : overview.default;
  const filters = h("div");
  const showFilters = (values) => fill(filters, filterForm(values, "", new FormData(made).getAll("corpus")));
  const boxes = corpusNames(overview).map((name) => h("label", {},
    h("input", { type: "checkbox", name: "corpus", value: name, checked: chosen.includes(name) }),
    ` ${name} `, h("small", {}, words[name] ? number(words[name]) : "counts only")));
  const apply = (event) => {
    event.preventDefault();
    const values = stateOf(new FormData(made));
    const isUsual = values.corpus.join() === overview.default.join();
    document.querySelector("#change-scope").focus();
    go(urlOf(viewOf(currentState()), { ...values, corpus: isUsual ? [] : values.corpus }));
  };
  const made = h("form", { onsubmit: apply },
    h("fieldset", { onchange: () => showFilters(stateOf(new FormData(made))) }, h("legend", {}, "Corpora"), h("div", { class: "choices" }, boxes)),
    filters,
    chips(h("button", { class: "primary" }, "Apply"),
      h("label", {}, h("input", { type: "checkbox", name: "not", value: 1, checked: Boolean(state.not) }), " Take all the other documents instead")));
  showFilters(state);
  return made;
}
