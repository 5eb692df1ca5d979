// The URL is the whole state: every change goes through it, so links and the back button just work.

import { compare } from "./compare.js";
import { api, go, h, link, number, row, table } from "./page.js";
import { setUpSearch } from "./search.js";
import { tag } from "./tag.js";
import { word } from "./word.js";

const main = document.querySelector("main");
const loading = document.querySelector("#loading");
let latest = 0;

function currentState() {
  const parameters = new URLSearchParams(location.search);
  return { ...Object.fromEntries(parameters), corpus: parameters.getAll("corpus") };
}

async function home(state, overview) {
  const sizes = overview.corpora.map((each) =>
    row([each.corpus, number(each.files), number(each.words), number(each.records)]));
  const tries = ["serve", "dinner", "raise", "door"].map((each) => link({ word: each }, each, { class: "chip" }));
  return h("section", { class: "home" },
    h("h1", {}, "Which verbs go with which nouns?"),
    h("p", {}, "Search for a word to see its partners, then pick one to read the sentences behind the count."),
    sizes.length
      ? h("div", { class: "card" }, table(["Corpus", "Files", "Words", "Records"], sizes))
      : [
        h("p", { class: "chips" }, "Try ", tries),
        h("p", { class: "quiet" }, "These are the built-in news counts, which hold no sentences. To explore your own text, run ",
          h("code", {}, "vsd index add FOLDER"), " and search again."),
      ]);
}

function failure(error) {
  const isEmpty = error.status === 404;
  return h("section", { class: isEmpty ? "empty" : "error", role: "alert" },
    h("h1", {}, isEmpty ? "Nothing found" : "That did not work"),
    h("p", {}, error.message),
    !isEmpty && h("button", { onclick: render }, "Try again"));
}

async function render() {
  const state = currentState();
  const ticket = ++latest;
  const view = state.view === "tag" ? tag : state.view === "compare" ? compare : state.word ? word : home;
  document.querySelector("#word").value = view === word ? state.word : "";
  document.title = [state.word, state.view, "vsd"].filter(Boolean).join(" · ");
  main.setAttribute("aria-busy", "true");
  loading.hidden = false;
  const content = await (view === tag ? tag() : api("corpora").then((overview) => view(state, overview))).catch(failure);
  if (ticket !== latest) return;
  const [hadFocus, focused] = [main.contains(document.activeElement), document.activeElement.id];
  main.replaceChildren(content);
  main.setAttribute("aria-busy", "false");
  loading.hidden = true;
  if (hadFocus) (document.getElementById(focused) ?? main).focus({ preventScroll: true });
  main.querySelector(".reveal h2")?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", (event) => {
  const anchor = event.target.closest("a[href]:not([download])");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(anchor.href);
});
addEventListener("popstate", render);
setUpSearch(currentState);
render();
