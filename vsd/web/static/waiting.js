// What stands in for an answer that is still coming, or that did not come.

import { chips, fill, h } from "./page.js";
import { currentState, go, link, viewOf } from "./state.js";
import { inWords } from "./where.js";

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
    h("p", {}, plainly(error.message)),
    !(error.status < 500) && h("button", { onclick: () => go(location.href) }, "Try again"),
    otherInventory());
}

/** The inventory goes along from word to word, and PropBank has only verbs. */
function otherInventory() {
  const state = currentState();
  const wordnet = () => link({ ...viewOf(state), inventory: "wordnet" }, "Use WordNet's senses", { class: "chip" });
  return state.inventory === "propbank" && document.querySelector("#inventory") && wordnet();
}

/** The server names a scope by its filter, which the page wrote and the user has never seen. */
function plainly(message) {
  const where = known?.scope.where;
  return where ? message.replace(`where ${where}`, () => `(${inWords(currentState())})`) : message;
}

/** Every way on is a link: near spellings, the text itself, other corpora and the built-in counts. */
function nothingFound({ message, near = [] }) {
  const state = currentState();
  const view = viewOf(state);
  const { overview, extent, scope } = known ?? {};
  const chip = { class: "chip" };
  // A view may be about several words, and the message begins with the one that is missing.
  const missing = ["other", "subject", "object", "verb"].find((name) => state[name] && message.slice(1).startsWith(state[name] + message[0])) ?? "word";
  const word = state[missing] ?? state.query;
  const isNarrowed = scope?.where || state.corpus.length > 0;
  const offersBuiltin = overview?.builtin && word && !extent?.corpora.includes(overview.builtin);
  return h("div", { class: "empty", role: "alert" },
    h("h2", {}, "Nothing found"),
    h("p", {}, plainly(near.length ? message.replace(/ Did you mean.*/, "") : message)),
    near.length > 0 && chips("Did you mean", near.map((each) => link({ ...view, query: undefined, [missing]: each }, each, chip))),
    chips(
      state.pos && state.view !== "events" && link({ ...view, pos: undefined }, "Try any part of speech", chip),
      otherInventory(),
      word && extent?.has_text && link({ view: "concordance", word }, `Find “${word}” in the text`, chip),
      isNarrowed && overview?.corpora.length > 0 && link(view, "Search all your text", chip, {}),
      offersBuiltin && link({ word }, `Look in ${overview.builtin}`, chip, { corpus: overview.builtin }),
      h("button", { class: "chip", onclick: () => document.querySelector("#change-scope").click() }, "Choose other text")));
}

/** Tell `failure` what there is to offer. */
export function remember(context) {
  known = context;
}
