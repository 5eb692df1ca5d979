// Draws the view that the URL names, and keeps the scroll position and the focus where users expect them.

import { charts, trends } from "./charts.js";
import { compare } from "./compare.js";
import { concordance } from "./concordance.js";
import { restoreDrafts } from "./drafts.js";
import { events } from "./events.js";
import { home } from "./home.js";
import { label } from "./label.js";
import { collocates, keywords, words } from "./lists.js";
import { fill, h } from "./page.js";
import { contextNow, scopeFailure, showScope } from "./scope.js";
import { setUpSearch } from "./search.js";
import { clusters, senses } from "./senses.js";
import { markChosen, showSentences } from "./sentences.js";
import { abandonRequests, api } from "./server.js";
import { similar, sketch } from "./sketch.js";
import { currentState, go, link, query, tidyAddress, urlOf, viewOf } from "./state.js";
import { tag, takeTextFromAddress } from "./tag.js";
import { failure, remember } from "./waiting.js";

const VIEWS = { home, concordance, charts, collocates, sketch, similar, senses, trends, clusters, events, words, keywords, compare, label, tag };
// Each link of the navigation, with the views that are its tabs.
const NAVIGATION = {
  Concordance: { concordance: "Lines", charts: "Chart", collocates: "Collocates" },
  Sketch: { sketch: "Partners", similar: "Similar words" },
  Senses: { senses: "Entry", trends: "Chart", clusters: "Clusters" },
  Events: { events: "" },
  Words: { words: "Frequency list", keywords: "Keywords" },
  Compare: { compare: "" },
  Label: { label: "" },
  Tag: { tag: "" },
};
const main = document.querySelector("main");
const loading = document.querySelector("#loading");
const visited = new Map();
let drawn = {};
let latest = 0;
// Answers arrive one by one, so the place to scroll to and the control to focus may not be there yet.
let wanted = {};

const nameOf = (state) => (Object.hasOwn(VIEWS, state.view) ? state.view : state.word ? "sketch" : "home");
const keyNow = () => query({ ...currentState(), show: undefined });

async function render({ isRepeat = false, isBack = false } = {}) {
  const ticket = ++latest;
  loading.hidden = true;
  if (keyNow() === drawn.key && !isRepeat) return showSentences(drawn.context);
  const hadFocus = document.activeElement !== document.body;
  wanted = { focus: document.activeElement.id, scroll: isBack ? history.state?.scroll : undefined };
  showHeader(currentState());
  // The old view is given up, so coming back to it must draw it again.
  drawn.key = undefined;
  abandonRequests();
  loading.hidden = false;
  const { context, error } = await contextNow().then((context) => ({ context }), (error) => ({ error }));
  if (ticket !== latest) return;
  const state = currentState();
  const name = nameOf(state);
  const word = state.word ?? state.query;
  const subject = [name, word, state.query, state.count, state.page].join();
  loading.hidden = true;
  document.title = [word, name !== "home" && name, "vsd"].filter(Boolean).join(" · ");
  remember(context);
  visited.set(`${name} ${word}`, { ...viewOf(state), count: undefined, part: undefined, status: undefined });
  showLinks(state);
  if (context) showScope(context);
  const problem = error ? failure(error) : context.error && name !== "tag" && scopeFailure(context);
  fill(main, problem || [tabs(state), VIEWS[name]({ ...state, word }, context)]);
  if (subject !== drawn.subject) scrollTo(0, 0);
  drawn = { key: keyNow(), subject, context };
  showSentences(context);
  if (hadFocus && document.activeElement === document.body) main.focus({ preventScroll: true });
  settle();
}

function showHeader(state) {
  const box = document.querySelector("#word");
  box.value = box.defaultValue = state.word ?? state.query ?? "";
  restoreDrafts();
  showLinks(state);
}

/** What was searched for goes along to the other view, which has the choices that were last made there for it. */
function viewLink({ word, query, forms, pos, inventory }, view, text, isCurrent, id) {
  return link({ ...visited.get(`${view} ${word ?? query}`), view, word, query, forms, pos, inventory }, text, { id, "aria-current": isCurrent && "page" });
}

function showLinks(state) {
  const focused = document.activeElement.id;
  document.querySelector("#home").href = urlOf({});
  fill(document.querySelector("#views"), Object.entries(NAVIGATION).map(([text, views]) =>
    viewLink(state, Object.keys(views)[0], text, nameOf(state) in views, `view-${text}`)));
  if (focused.startsWith("view-")) document.getElementById(focused).focus();
}

function tabs(state) {
  const views = Object.entries(Object.values(NAVIGATION).find((each) => nameOf(state) in each) ?? {});
  return views.length > 1 && h("nav", { class: "tabs", "aria-label": "Ways to show it" },
    views.map(([view, text]) => viewLink(state, view, text, view === nameOf(state), `tab-${view}`)));
}

function settle() {
  restoreDrafts();
  markChosen();
  if (wanted.scroll) scrollTo(0, wanted.scroll);
  if (document.activeElement === main) document.getElementById(wanted.focus)?.focus({ preventScroll: true });
}

/** Text is added and removed in a terminal, so the user's return is the time to look for that. */
async function catchUp() {
  const before = drawn;
  const overview = before.key && await api("corpora").catch(() => undefined);
  if (overview && before === drawn && JSON.stringify(overview) !== JSON.stringify(before.context?.overview)) render({ isRepeat: true });
}

document.addEventListener("click", (event) => {
  const anchor = event.target.closest("a[href]:not([download])");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(anchor.href);
});
for (const sign of ["wheel", "keydown", "pointerdown"]) addEventListener(sign, () => (wanted = {}), { passive: true });
main.addEventListener("arrived", settle);
document.querySelector("#skip").addEventListener("click", () => main.focus());
addEventListener("navigated", (event) => render(event.detail));
addEventListener("popstate", () => render({ isBack: true }));
addEventListener("focus", catchUp);
history.scrollRestoration = "manual";
takeTextFromAddress();
tidyAddress();
setUpSearch();
render();
