// The URL is the whole state: every change goes through it, so links, reloads and the back button just work.
// `corpus`, `where`, `not` and each `in.FIELD`, `from.FIELD` and `to.FIELD` are the scope.
// Every link carries the scope and the `inventory` along.

import { h } from "./page.js";

const isList = (name) => name === "corpus" || /^(against\.)?in\./.test(name);
const isOfScope = (name) => /^(corpus$|where$|not$|(in|from|to)\.)/.test(name);

/** A query string. Empty values are left out, and a list repeats its name. */
export function query(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  return "?" + new URLSearchParams(pairs.filter(([, value]) => value || value === 0));
}

export function stateOf(parameters) {
  const entries = [...parameters.keys()].map((name) => [name, isList(name) ? parameters.getAll(name) : parameters.get(name)]);
  return { corpus: [], ...Object.fromEntries(entries) };
}

export const currentState = () => stateOf(new URLSearchParams(location.search));

/** A value of the state that holds JSON. */
export function parsed(text) {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}

const only = (state, keeps) => Object.fromEntries(Object.entries(state).filter(([name]) => keeps(name)));

export const scopeOf = (state) => only(state, isOfScope);

/** What the view shows, but for its page number and its open sentences, which another scope would not have. */
export const viewOf = (state) => only(state, (name) => !isOfScope(name) && name !== "page" && name !== "show");

/** The URL of a view, in the present scope unless another is given. */
export function urlOf(view, scope = scopeOf(currentState())) {
  return query({ ...view, inventory: "inventory" in view ? view.inventory : currentState().inventory, ...scope });
}

export const link = (view, text, attributes = {}, scope = undefined) => h("a", { href: urlOf(view, scope), ...attributes }, text);

/** Going to where one already is asks again, and adds nothing to the history. */
export function go(url, isCorrection = false) {
  const sorted = (href) => {
    const made = new URL(href, location);
    made.searchParams.sort();
    return made.href;
  };
  const isRepeat = isCorrection || sorted(url) === sorted(location.href);
  history.replaceState({ scroll: scrollY }, "");
  history[isRepeat ? "replaceState" : "pushState"](null, "", url);
  dispatchEvent(new CustomEvent("navigated", { detail: { isRepeat } }));
}

/** The URL of this view with some values changed. */
export const changed = (values) => urlOf({ ...viewOf(currentState()), ...values });

export const change = (values) => go(changed(values));

/** Put some values right in the address, without drawing anything again. */
export const correct = (values) => history.replaceState(history.state, "", query({ ...currentState(), ...values }));

/** A bookmark from release 2.0 still opens its view. The server's token is a cookie by now, so it is taken out. */
export function tidyAddress() {
  const { view, of, inventory, sense, word } = currentState();
  correct({ token: undefined });
  if (view === "charts" && of === "senses") correct({ view: "trends", of: undefined });
  if (inventory === "none") correct({ view: "clusters", inventory: undefined });
  if (sense) correct({ sense: undefined, query: undefined, count: JSON.stringify({ kind: "uses", query: word, pos: "verb", sense, about: sense }) });
}
