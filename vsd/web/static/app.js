// Draws the view that the URL names, and keeps the scroll position and the focus where users expect them.

import { charts } from "./charts.js";
import { compare } from "./compare.js";
import { concordance } from "./concordance.js";
import { home } from "./home.js";
import { keywords } from "./keywords.js";
import { label } from "./label.js";
import { fill } from "./page.js";
import { whereOf } from "./queries.js";
import { showScope, withoutLostCorpora } from "./scope.js";
import { setUpSearch } from "./search.js";
import { senses } from "./senses.js";
import { showSentences } from "./sentences.js";
import { abandonRequests, api } from "./server.js";
import { similar, sketch } from "./sketch.js";
import { currentState, go, link, query, urlOf } from "./state.js";
import { tag } from "./tag.js";
import { failure, remember } from "./waiting.js";

const VIEWS = { concordance, sketch, senses, charts, keywords, compare, label, tag };
const main = document.querySelector("main");
const loading = document.querySelector("#loading");
let drawn = {};
let latest = 0;
// Answers arrive one by one, so the place to scroll to and the control to focus may not be there yet.
let wanted = {};

function nameOf(state) {
  return Object.hasOwn(VIEWS, state.view) || state.view === "similar" ? state.view : state.word ? "sketch" : "home";
}

async function render({ isRepeat = false, isBack = false } = {}) {
  const key = query({ ...currentState(), show: undefined }) + location.hash;
  const ticket = ++latest;
  loading.hidden = true;
  if (key === drawn.key && !isRepeat) return showSentences(currentState(), drawn.context);
  const hadFocus = document.activeElement !== document.body;
  wanted = { focus: document.activeElement.id, scroll: isBack ? history.state?.scroll : undefined };
  document.querySelector("#word").value = currentState().word ?? "";
  // The old view is given up, so coming back to it must draw it again.
  drawn.key = undefined;
  abandonRequests();
  loading.hidden = false;
  const { context, error } = await contextNow().then((context) => ({ context }), (error) => ({ error }));
  if (ticket !== latest) return;
  const state = currentState();
  const name = nameOf(state);
  const subject = [name, state.word, state.query, state.page].join();
  loading.hidden = true;
  document.title = [state.word ?? state.query, name !== "home" && name, "vsd"].filter(Boolean).join(" · ");
  remember(context);
  if (context) showScope(state, context);
  const problem = error ?? (name === "tag" ? undefined : context.error);
  fill(main, problem ? failure(problem) : { ...VIEWS, similar, home }[name](state, context));
  if (subject !== drawn.subject) scrollTo(0, 0);
  drawn = { key: query({ ...state, show: undefined }) + location.hash, subject, context };
  showLinks(state);
  showSentences(state, context);
  if (hadFocus && document.activeElement === document.body) main.focus({ preventScroll: true });
  settle();
}

/** What every view may need: the corpora, the scope as the API takes it, and its extent. */
async function contextNow() {
  const overview = await api("corpora");
  const lost = withoutLostCorpora(overview);
  const state = currentState();
  const corpus = state.corpus.length || overview.default.length ? state.corpus : [overview.builtin];
  const scope = { corpus, where: whereOf(state) };
  const measured = await api("scope", scope).then((extent) => ({ extent }), (error) => ({ error }));
  return { overview, scope, lost, ...measured };
}

function showLinks(state) {
  const name = nameOf(state);
  document.querySelector("#home").href = urlOf({});
  fill(document.querySelector("#views"), Object.keys(VIEWS).map((view) => {
    const isCurrent = view === (name === "similar" ? "sketch" : name);
    const text = view[0].toUpperCase() + view.slice(1);
    return link({ view, word: state.word }, text, { id: `view-${view}`, "aria-current": isCurrent && "page" });
  }));
}

function settle() {
  if (wanted.scroll) scrollTo(0, wanted.scroll);
  if (document.activeElement === main) document.getElementById(wanted.focus)?.focus({ preventScroll: true });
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
history.scrollRestoration = "manual";
setUpSearch();
render();
