// The menus and links that several views share.

import { counted, h, menu, number } from "./page.js";
import { change, changed, link, urlOf } from "./state.js";

export const PARTS_OF_SPEECH = ["verb", "noun", "adjective", "adverb"];
export const RANKS = [["logdice", "logDice"], ["frequency", "frequency"], ["mi", "mutual information"], ["lmi", "LMI"]];
export const ITEMS = ["words", "lemmas", "verbs", "nouns", "adjectives", "adverbs"];

/** A menu that changes one value of the state at once, whatever form it stands in. */
export function choice(label, name, choices, chosen) {
  const made = menu(label, name, choices, chosen, (value) => change({ [name]: value }));
  made.querySelector("select").removeAttribute("name");
  return made;
}

export const posMenu = (pos) => choice("As", "pos", [["", "whichever is commonest"], ...PARTS_OF_SPEECH], pos);

export function inventoryMenu(inventory, { own_senses: own, inventory: usual }) {
  const named = [["wordnet", "WordNet"], ["propbank", "PropBank"]];
  return choice("Inventory", "inventory", own ? [["", own], ...named] : named, inventory ?? usual ?? "");
}

/** A link that takes away what it names. */
export const removal = (text, href) => h("a", { class: "chip", href, "aria-label": `Remove ${text}` }, `${text} ×`);

export const sketchLink = (word, pos, attributes, scope) => link({ view: "sketch", word, pos }, word, attributes, scope);

/** The URL of the lines behind a number. `count` is what the route `page/lines` is asked, and `about` says it in words. */
export function linesUrl(count, scope) {
  return urlOf({ view: "concordance", word: count.word ?? count.query, pos: count.pos, count: JSON.stringify(count) }, scope);
}

/** A number that leads to just so many lines. */
export const countLink = (total, href, noun) =>
  (total ? h("a", { class: "count", href, "data-count": total }, noun ? counted(total, noun) : number(total)) : "0");

export const PAGE = 50;

export const pageOf = (state) => Math.max(parseInt(state.page) || 1, 1);

/** Some content between two pagers. */
export function paged(state, total, content) {
  const page = pageOf(state);
  const pages = Math.ceil(total / PAGE);
  const turn = (to, text, id) => h("a", { href: changed({ page: to }), id }, text);
  const pager = (place) => (pages > 1 || page > 1) && h("nav", { class: "pager", "aria-label": `Pages, ${place}` },
    page > 1 && turn(Math.min(page - 1, pages), "← Previous", `previous-${place}`),
    h("span", { class: "quiet" }, `Page ${number(page)} of ${number(pages)}`),
    page < pages && turn(page + 1, "Next →", `next-${place}`));
  return [pager("top"), content, pager("bottom")];
}

/** How sure a sense is. A doubtful one is marked by more than its colour. */
export function sureness(confidence, { sure }) {
  const text = `${Math.floor(100 * confidence)}%`;
  return confidence < sure ? h("small", { class: "doubtful" }, `${text} doubtful`) : h("small", {}, text);
}
