// Two words, or one word in two corpora, as bars that face each other.

import {
  RANKS, api, bar, corpusChoices, corpusChoicesOrAll, csv, empty, go, h, link, menu, number, query, row, table,
} from "./page.js";

const RELATIONS = [["object", "object"], ["subject", "subject"], ["indirect_object", "indirect object"]];

export async function compare(state, overview) {
  const { word, other, pos, rank, relation, corpus } = state;
  const asked = { word, other, pos, rank, relation, corpus, top: 20 };
  const isComplete = word && (other || corpus.length === 2);
  const picture = isComplete
    ? await api("compare", asked).then((made) => draw(made, asked), (error) => h("p", { class: "empty", role: "alert" }, error.message))
    : empty("Give two words, or one word and two corpora.");
  return h("section", {}, h("h1", {}, "Compare"), form(state, overview), picture);
}

function form(state, overview) {
  const field = (label, name) =>
    h("label", {}, label, h("input", { id: `compare-${name}`, name, value: state[name], required: name === "word", autocapitalize: "none" }));
  const submit = (event) => {
    event.preventDefault();
    const { first, second, ...rest } = Object.fromEntries(new FormData(event.target));
    go(query({ view: "compare", ...rest, pos: rest.word === state.word && state.pos, corpus: [first, rest.other ? "" : second] }));
  };
  return h("form", { class: "controls", onsubmit: submit },
    field("Word", "word"),
    field("With the word", "other"),
    menu("Corpus", "first", corpusChoicesOrAll(overview), state.corpus[0] ?? ""),
    menu("Or with the corpus", "second", [["", "none"], ...corpusChoices(overview)], state.corpus[1] ?? ""),
    menu("Relation", "relation", RELATIONS, state.relation ?? "object"),
    menu("Ranking", "rank", RANKS, state.rank ?? "frequency"),
    h("button", { id: "compare", class: "primary" }, "Compare"));
}

function draw(made, asked) {
  if (!made.rows.length) return empty("Neither side has a partner in this relation.");
  // Square roots, so that one very common partner does not flatten the rest.
  const longest = Math.max(...made.rows.flatMap((each) => [each.first_rate, each.second_rate]));
  const length = (rate) => Math.sqrt(rate / longest);
  const partnerPos = made.pos === "noun" ? "verb" : "noun";
  const rows = made.rows.map((each) => row([
    number(each.first),
    bar(length(each.first_rate), "first"),
    link({ word: each.word, pos: partnerPos, corpus: asked.corpus }, each.word, { class: made.shared.includes(each.word) && "shared" }),
    bar(length(each.second_rate), "second"),
    number(each.second),
  ]));
  return h("div", { class: "card narrow butterfly" },
    h("h2", {}, `${made.shared.length} of their top ${asked.top} are shared`, csv("compare", asked)),
    h("p", { class: "quiet" }, `Shared ones are bold. Numbers are counts; a bar grows with the square root of the rate per ${made.unit}.`),
    table(["", made.first, "", made.second, ""], rows));
}
