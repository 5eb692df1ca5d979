// Lists of words: the commonest, those that set the scope apart from the rest, and those that stand near a query's hits.

import { queryForm, queryOf } from "./concordance.js";
import { ITEMS, PARTS_OF_SPEECH, RANKS, choice, countLink, linesUrl, sketchLink } from "./controls.js";
import { bar, card, chips, empty, h, menu, number, quiet, relationName, row, table } from "./page.js";
import { picture } from "./picture.js";
import { api, csv } from "./server.js";
import { scopeOf } from "./state.js";
import { later } from "./waiting.js";
import { anyOf, restOf } from "./where.js";

const TOP = 100;
const KEYWORDS_DRAWN = 20;
const RUNS = [["", "one"], ...["2", "3", "4", "5", "6"].map((n) => [n, `runs of ${n}`])];
const REACHES = ["0", "1", "2", "3", "5", "10"];

const posOf = (of) => PARTS_OF_SPEECH.find((pos) => `${pos}s` === of);
const itemMenus = ({ of, n }, kinds) => h("div", { class: "controls" }, choice("Of", "of", kinds, of), of !== "records" && choice("At a time", "n", RUNS, n));
const isOneWord = ({ of, n }) => of !== "records" && !(n > 1);
const keyCell = (items, key) => (isOneWord(items) ? sketchLink(key, posOf(items.of)) : inWords(items, key));

function itemUrl(items, key, scope) {
  const about = `“${inWords(items, key)}”, among the ${items.of}`;
  return linesUrl({ kind: "item", ...items, query: key, pos: posOf(items.of), word: items.of === "records" ? partsOf(key)[0] : key, about }, scope);
}

export function words({ of = "words", n }, { scope }) {
  const items = { of, n };
  const asked = { ...items, ...scope };
  const draw = (found) => {
    if (!found.length) return empty(`This text has no such ${of}.`);
    const rows = found.map((each) => row([
      keyCell(items, each.key),
      countLink(each.frequency, itemUrl(items, each.key)),
      bar(each.frequency / found[0].frequency),
      number(each.per_million, 1),
      number(each.documents),
      number(each.dispersion, 2),
    ]));
    return h("div", { class: "narrow" }, card([`The ${found.length} commonest`, csv("words", { ...asked, top: 0 }, "CSV of all")],
      quiet("Dispersion is 0 for an item that is spread as the text is, and near 1 for one that is all in one place."),
      table(["Item", "Count", "", "Per million", "Documents", "Dispersion"], rows)));
  };
  return [h("h1", {}, "Frequency list"), itemMenus(items, ITEMS), later("Counting", api("words", { ...asked, top: TOP }).then(draw))];
}

export function keywords(state, { scope, extent, overview }) {
  const { of = "verbs" } = state;
  const items = { of, n: of === "records" ? undefined : state.n };
  const title = h("h1", {}, "Keywords");
  // Some corpora, with no filter, are set against the user's others.
  const others = overview.default.filter((name) => !state.corpus.includes(name));
  if (!scope.where && !(extent.has_text && state.corpus.length && others.length)) {
    const choose = () => document.querySelector("#change-scope").click();
    return [title, empty("Keywords are what sets some documents apart from the rest of your text."), chips(h("button", { class: "primary", onclick: choose }, "Choose the documents"))];
  }
  const asked = { ...items, ...(scope.where ? scope : { where: anyOf("corpus", state.corpus) }) };
  const rest = scope.where ? restOf(scopeOf(state)) : { corpus: others };
  const url = (key, side) => itemUrl({ ...items, keeps_names: true }, key, side);
  const draw = (found) => {
    if (!found.length) return empty(`None of the ${of} is commoner here than in the rest.`);
    const top = found.slice(0, KEYWORDS_DRAWN);
    const points = top.map((each) => ({ value: each.log_likelihood, href: url(each.key), title: `${number(each.frequency)} here, and ${number(each.against)} in the rest` }));
    const rows = found.map((each) => row([
      keyCell(items, each.key),
      countLink(each.frequency, url(each.key)),
      countLink(each.against, url(each.key, rest)),
      number(each.log_likelihood, 1),
      number(each.log_ratio, 1),
      number(each.documents),
      each.p === null ? "–" : each.p.toPrecision(2),
    ]));
    return [
      picture({ kind: "bars", title: `The surest key ${of}, with their log likelihood`, labels: top.map((each) => inWords(items, each.key)), series: [{ name: "log likelihood", points }] }),
      h("div", { class: "narrow" }, card(["The numbers", csv("keywords", { ...asked, top: 0 }, "CSV of all")],
        table(["Key", "Here", "In the rest", "Log likelihood", "Log ratio", "Documents", "p"], rows))),
    ];
  };
  return [title, itemMenus(items, [...ITEMS, "records"]), later("Comparing them with the rest", api("keywords", { ...asked, top: TOP }).then(draw))];
}

export function collocates(state, { scope }) {
  const { of = "words", left = "5", right = "5", rank = "logdice" } = state;
  const sought = queryOf(state);
  const draw = async (kind) => {
    const window = { ...sought, all_forms: sought.all_forms && kind !== "pattern", of, left, right };
    const asked = { ...window, rank, ...scope };
    const found = await api("collocates", { ...asked, top: TOP });
    if (!found.length) return empty("No word stands near it in this text.");
    const rows = found.map((each) => row([
      sketchLink(each.word, posOf(of)),
      countLink(each.frequency, linesUrl({ ...window, near: each.word, about: `“${each.word}” near ${kind === "pattern" ? "the pattern" : `“${sought.query}”`}` })),
      number(each.score, rank === "frequency" ? 0 : 1),
      bar(each.score / found[0].score),
      number(each.total),
    ]));
    return h("div", { class: "narrow" }, card(["The words near it", csv("collocates", { ...asked, top: 0 }, "CSV of all")],
      table(["Word", "Count", "Score", "", "In the whole text"], rows)));
  };
  return [
    h("h1", {}, "Collocates"),
    queryForm(state, "List", menu("Left", "left", REACHES, left), menu("Right", "right", REACHES, right), menu("Of", "of", ITEMS, of), menu("Ranking", "rank", RANKS, rank)),
    sought.query && later("Counting", api("page/kind", { query: sought.query }).then(draw)),
  ];
}

const partsOf = (record) => record.match(/^(.+?) (object|subject|indirect_object|prep_\S+) (.+)$/).slice(1);

/** A record is put in the order of a sentence: "Congress pass", "pass law", "carry into effect". */
function inWords({ of }, key) {
  if (of !== "records") return key;
  const [verb, relation, noun] = partsOf(key);
  const between = { object: " ", indirect_object: " (to) " }[relation] ?? ` ${relationName(relation).replace("…", "")}`;
  return relation === "subject" ? `${noun} ${verb}` : verb + between + noun;
}
