// What stands in for an answer that is still coming, or that did not come.

import { chips, fill, h } from "./page.js";
import { currentState, go, link, viewOf } from "./state.js";

let known;

/** An element that says `doing` until the promise gives its content. Each waits for itself alone. */
export function later(doing, promise) {
  const holder = h("div", { "aria-busy": "true" }, h("p", { class: "waiting", role: "status" }, `${doing}…`));
  promise.catch(failure).then((content) => {
    fill(holder, content);
    holder.removeAttribute("aria-busy");
    holder.dispatchEvent(new Event("arrived", { bubbles: true }));
  });
  return holder;
}

export function failure(error) {
  if (error.status === 404) return nothingFound(error);
  return h("div", { class: "error", role: "alert" },
    h("h2", {}, "That did not work"),
    h("p", {}, error.message),
    !(error.status < 500) && h("button", { onclick: () => go(location.href) }, "Try again"));
}

/** Every way on is a link: near spellings, the text itself, other corpora and the built-in counts. */
function nothingFound({ message, near = [] }) {
  const state = currentState();
  const view = viewOf(state);
  const { overview, extent } = known ?? {};
  const chip = { class: "chip" };
  const missing = state.other && message.includes(`'${state.other}'`) ? "other" : "word";
  const isNarrowed = Object.keys(state).some((name) => !(name in view) && name !== "corpus") || state.corpus.length > 0;
  const offersBuiltin = overview?.builtin && state.word && !extent?.corpora.includes(overview.builtin);
  return h("div", { class: "empty", role: "alert" },
    h("h2", {}, "Nothing found"),
    h("p", {}, near.length ? message.replace(/ Did you mean.*/, "") : message),
    near.length > 0 && chips("Did you mean", near.map((word) => link({ ...view, [missing]: word }, word, chip))),
    chips(
      state.pos && link({ ...view, pos: undefined }, "Try any part of speech", chip),
      state.word && extent?.has_text && link({ view: "concordance", query: state.word }, "Find it in the text", chip),
      isNarrowed && overview?.corpora.length > 0 && link(view, "Search all your text", chip, {}),
      offersBuiltin && link({ word: state.word }, `Look in ${overview.builtin}`, chip, { corpus: overview.builtin }),
      h("button", { class: "chip", onclick: () => document.querySelector("#change-scope").click() }, "Choose other text")));
}

/** Tell `failure` what there is to offer. */
export function remember(context) {
  known = context;
}
