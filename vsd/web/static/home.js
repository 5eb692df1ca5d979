// The corpora, their fields, and a few things to try.

import { card, chips, counted, empty, h, number, quiet, row, table } from "./page.js";
import { api } from "./server.js";
import { link } from "./state.js";
import { later } from "./waiting.js";

export function home(state, { overview, extent }) {
  return h("div", { class: "home" },
    h("h1", {}, "What does this word mean in my text?"),
    h("p", {}, "Search for a word to see its senses and its partners, or for a phrase to see its lines. Every count leads to the sentences behind it."),
    tries(extent),
    overview.corpora.length
      ? later("Reading the corpora", api("fields").then((fields) => overview.corpora.map((each) => corpus(each, fields))))
      : quiet("These are the built-in news counts, which hold no sentences. To explore your own text, run ",
        h("code", {}, "vsd index add FOLDER"), " and search again."));
}

function tries({ verbs, nouns, has_text: hasText, fields }) {
  const [verb, other] = verbs;
  if (!verb) return undefined;
  const field = fields.find((each) => each.name === "year") ?? fields.find((each) => each.name !== "file");
  const listed = [
    hasText && [{ view: "senses", word: verb, pos: "verb" }, `The senses of “${verb}”`],
    [{ view: "sketch", word: nouns[0], pos: "noun" }, `What is done to “${nouns[0]}”`],
    hasText && [{ view: "concordance", word: nouns[1] ?? verb }, `Every line with “${nouns[1] ?? verb}”`],
    hasText && field && [{ view: "charts", word: nouns[0], by: field.name }, `“${nouns[0]}” by ${field.name}`],
    other && [{ view: "compare", word: verb, other, pos: "verb" }, `“${verb}” beside “${other}”`],
    hasText && [{ view: "events", word: verb, verb }, `Who did “${verb}”, and did they?`],
    [{ view: "tag" }, "Tag a text of your own"],
  ];
  return card("Things to try", chips(listed.filter(Boolean).map(([view, text]) => link(view, text, { class: "chip" }))));
}

function corpus({ corpus: name, files, words, occurrences }, fields) {
  const scope = { corpus: name };
  const rows = fields.filter((each) => each.corpus === name).map((field) => row([
    link({ view: "charts", by: field.field }, field.field, {}, scope),
    field.kind === "text"
      ? chips(Object.keys(field.commonest).slice(0, 5).map((value) =>
        (field.distinct > 1 ? link({ view: "keywords" }, value, { class: "chip", title: "Its keywords" }, { ...scope, [`in.${field.field}`]: value }) : value)),
      field.distinct > 5 && h("small", {}, `and ${number(field.distinct - 5)} more`))
      : `${field.lowest} to ${field.highest}`,
  ]));
  const sizes = [counted(files, "file"), words && counted(words, "word"), counted(occurrences, "record")];
  return card([link({ view: "sketch" }, name, {}, scope), " ", h("small", {}, sizes.filter(Boolean).join(", "))],
    rows.length > 0 && table(["Field", "Values"], rows, { class: "fields" }));
}

/** What a view of one word shows until it has one. */
export function askForWord(title, { view }, advice, words) {
  return [
    h("h1", {}, title),
    empty(advice),
    words.length > 0 && chips("Try", words.map((word) => link({ view, word }, word, { class: "chip" }))),
  ];
}
