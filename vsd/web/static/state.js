// The URL is the whole state: every change goes through it, so links, reloads and the back button just work.
// `corpus`, `where` and each `in.FIELD`, `from.FIELD` and `to.FIELD` are the scope, which every link carries along.

import { h } from "./page.js";

const isList = (name) => name === "corpus" || /^(against\.)?in\./.test(name);
const isOfScope = (name) => /^(corpus$|where$|(in|from|to)\.)/.test(name);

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

const only = (state, keeps) => Object.fromEntries(Object.entries(state).filter(([name]) => keeps(name)));

export const scopeOf = (state) => only(state, isOfScope);

/** What the view shows, but for its page number and its open sentences, which another scope would not have. */
export const viewOf = (state) => only(state, (name) => !isOfScope(name) && name !== "page" && name !== "show");

/** The URL of a view, in the present scope unless another is given. */
export const urlOf = (view, scope = scopeOf(currentState())) => query({ ...view, ...scope });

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

/** Stay in the view, with some values changed. */
export const change = (values) => go(urlOf({ ...viewOf(currentState()), ...values }));

/** Likewise, in place of the present entry in the history. */
export const replace = (values) => go(urlOf({ ...viewOf(currentState()), ...values }), true);
