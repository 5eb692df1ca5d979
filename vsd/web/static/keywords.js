// The verbs, nouns or records that set the scope apart from the rest of the text.

import { card, chips, empty, h, menu, number, relationName, row, table } from "./page.js";
import { picture } from "./picture.js";
import { hasValue, plain, verbPattern } from "./queries.js";
import { api, csv } from "./server.js";
import { change, link } from "./state.js";
import { later } from "./waiting.js";

export function keywords(state, { scope, extent }) {
  const of = state.of ?? "verbs";
  const title = h("h1", {}, "Keywords");
  // Some corpora, with no filter, are set against the user's others.
  const where = scope.where ?? (extent.has_text && state.corpus.map((name) => hasValue("corpus", name)).join(" OR "));
  if (!where) {
    const choose = () => document.querySelector("#change-scope").click();
    return [title, empty("Keywords are what sets some documents apart from the rest of your text."), chips(h("button", { class: "primary", onclick: choose }, "Choose the documents"))];
  }
  const corpus = scope.where ? scope.corpus : [];
  const asked = { where, of, corpus };
  const draw = (found) => {
    if (!found.length) return empty(`None of the ${of} is commoner here than in the rest.`);
    const top = found.slice(0, 20);
    const count = (key, frequency, side) => (frequency ? link({ view: "concordance", query: patternOfKey(of, key) }, number(frequency), { class: "count" }, side) : "0");
    const rows = found.map((each) => row([
      of === "records" ? inWords(of, each.key) : link({ view: "sketch", word: each.key, pos: of.slice(0, -1) }, each.key),
      count(each.key, each.frequency),
      count(each.key, each.against, { corpus, where: `NOT (${where})` }),
      number(each.log_likelihood, 1),
      number(each.log_ratio, 1),
      number(each.documents),
      each.p === null ? "–" : each.p.toPrecision(2),
    ]));
    return [
      picture({ kind: "bars", title: `The surest key ${of}, with their log likelihood`, labels: top.map((each) => inWords(of, each.key)), series: [{ name: "log likelihood", values: top.map((each) => each.log_likelihood) }] }),
      h("div", { class: "narrow" }, card(["The numbers", csv("keywords", asked)], table(["Key", "Here", "In the rest", "Log likelihood", "Log ratio", "Documents", "p"], rows))),
    ];
  };
  return [
    title,
    h("div", { class: "controls" }, menu("Of", "of", ["verbs", "nouns", "records"].map((each) => [each, each]), of, (value) => change({ of: value }))),
    later("Comparing them with the rest", api("keywords", asked).then(draw)),
  ];
}

const partsOf = (record) => record.match(/^(.+?) (object|subject|indirect_object|prep_\S+) (.+)$/).slice(1);

/** A record in the order of a sentence: "Congress pass", "pass law", "carry into effect". */
function inWords(of, key) {
  if (of !== "records") return key;
  const [verb, relation, noun] = partsOf(key);
  const between = { object: " ", indirect_object: " (to) " }[relation] ?? ` ${relationName(relation).replace("…", "")}`;
  return relation === "subject" ? `${noun} ${verb}` : verb + between + noun;
}

function patternOfKey(of, key) {
  const name = `lemma="${plain(key)}" & pos="PROPN"`;
  if (of === "nouns") return key === key.toLowerCase() ? `[(lemma="${plain(key)}"%c & pos="NOUN") | (${name})]` : `[${name}]`;
  return of === "verbs" ? verbPattern(key) : verbPattern(...partsOf(key));
}
