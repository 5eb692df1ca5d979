// One word's partners in each relation, its grammar, and the words that are like it.

import { askForWord } from "./home.js";
import { RANKS, bar, card, counted, empty, h, menu, number, percent, quiet, relationName, row, table } from "./page.js";
import { sentencesLink } from "./sentences.js";
import { api, csv } from "./server.js";
import { change, link } from "./state.js";
import { later } from "./waiting.js";

const withTitle = (word, note) => h("h1", {}, word, " ", h("small", {}, note));
const wordLink = (word, pos) => link({ view: "sketch", word, pos }, word);

export function sketch(state, { scope, extent }) {
  const { word, pos, rank, relation } = state;
  if (!word) {
    const advice = "Search for a verb, a noun or an adjective to see the words that it goes with.";
    return askForWord("Sketch", { view: "sketch" }, advice, [...extent.verbs, ...extent.nouns]);
  }
  const asked = { word, pos, rank: rank ?? "logdice", relation: relation ?? "all", top: relation ? 60 : 12, ...scope };
  const title = h("h1", {}, word);
  return [title, later("Counting its partners", api("sketch", asked).then((made) => {
    const hasRecords = ["verb", "noun"].includes(made.pos);
    const total = !hasRecords
      ? counted(made.frequency, "phrase")
      : sentencesLink({ [made.pos]: made.word }, counted(made.frequency, "record"));
    title.replaceWith(withTitle(made.word, [`${made.pos}, in `, total]));
    const cards = [...recordCards(made, asked), ...grammarCards(made)];
    return [
      hasRecords && controls(made, state),
      cards.length ? h("div", { class: "cards" }, cards) : empty("No partner to show with these choices. Try another ranking or relation."),
    ];
  }))];
}

function controls(made, { word, rank, relation }) {
  const otherPos = made.pos === "verb" ? "noun" : "verb";
  const relations = new Set(["object", "subject", "indirect_object", ...Object.keys(made.totals), relation ?? "object"]);
  return [
    quiet(
      link({ view: "sketch", word, pos: otherPos, rank }, `Look it up as a ${otherPos}`), " · ",
      link({ view: "similar", word: made.word, pos: made.pos }, `Similar ${made.pos}s`),
      made.others.map((other) => [" · ", link({ view: "sketch", word: other, pos: made.pos, rank }, `Show “${other}”`)])),
    h("div", { class: "controls" },
      menu("Ranking", "rank", RANKS, rank ?? "logdice", (value) => change({ rank: value })),
      menu("Relation", "relation", [["", "all"], ...[...relations].map((it) => [it, relationName(it)])], relation, (value) => change({ relation: value }))),
  ];
}

function recordCards(made, asked) {
  const partnerPos = made.pos === "verb" ? "noun" : "verb";
  const best = Math.max(...made.rows.map((each) => each.score));
  const score = { mi: "MI", lmi: "LMI" }[asked.rank];
  return Object.entries(made.totals).map(([relation, total]) => {
    const rows = made.rows.filter((each) => each.relation === relation).map((each) => row([
      wordLink(each[partnerPos], partnerPos),
      countLink({ verb: each.verb, noun: each.noun, relation }, each.frequency, each[partnerPos]),
      each.per_million === null ? "–" : number(each.per_million, each.per_million < 100 ? 2 : 0),
      number(score ? each.score : each.logdice, 1),
      bar(each.score / best),
    ]));
    const title = made.pos === "verb" ? relationName(relation) : `as ${relationName(relation).replace(/^(.*) …$/, "“… $1”")}`;
    return card([title, " ", h("small", {}, countLink({ [made.pos]: made.word, relation }, total, title)), csv("sketch", { ...asked, relation })],
      table([made.pos === "verb" ? "Noun" : "Verb", "Count", "Per M", score ?? "logDice", ""], rows));
  });
}

export const countLink = (asked, count, about) =>
  (count ? sentencesLink(asked, number(count), { class: "count", "aria-label": `${counted(count, "record")} with ${about}` }) : "0");

function grammarCards({ word, pos, patterns, modifiers, modified, subjects, conjuncts, possessors, frames, before, after }) {
  // Each part has its title, the class of its words, the words, and which of their relation's two words they are.
  const parts = [
    [`${word} …`, pos === "adjective" ? "noun" : undefined, modified, "noun"],
    [`… is ${word}`, "noun", subjects, "noun"],
    [`… ${word}`, pos === "noun" ? undefined : "adverb", modifiers, "verb"],
    [`…’s ${word}`, "noun", possessors, "verb"],
    [`${word} and/or …`, pos, conjuncts, "noun"],
    ...(frames ?? []).map(({ preposition, nouns }) =>
      [`${word} ${preposition.replaceAll("_", " ")} …`, "noun", nouns, "noun"]),
    [`… and ${word}`, "verb", before, "verb"],
    [`${word} and …`, "verb", after, "noun"],
  ];
  const cards = parts.filter(([, , words]) => words?.length).map(([title, wordClass, words, place]) =>
    card(title, table(["Word", "Count", "logDice"], words.map((each) => row([
      wordLink(each.word, wordClass),
      countLink({ verb: word, noun: word, [place]: each.word, relation: each.relation }, each.frequency, each.word),
      number(each.logdice, 1),
    ])))));
  if (!patterns?.length) return cards;
  const rows = patterns.map((each) => row([
    each.pattern,
    link({ view: "concordance", word, query: each.query }, number(each.frequency), { class: "count" }),
    percent(each.share),
    bar(each.share),
  ]));
  return [card("patterns", table(["Pattern", "Count", "Share", ""], rows)), ...cards];
}

export function similar({ word, pos = "noun" }, { scope }) {
  const asked = { [pos]: word, ...scope };
  const draw = (found) => {
    if (!found.length) return empty(`No other ${pos} has the same partners.`);
    const rows = found.map((each) => row([
      wordLink(each[pos], pos),
      number(each.score, 2),
      bar(each.score / found[0].score),
      link({ view: "compare", word, other: each[pos], pos }, (each.verbs ?? each.nouns).join(", "), { class: "words", title: "Compare the two" }),
    ]));
    return h("div", { class: "narrow" },
      card([`${pos === "verb" ? "Verbs" : "Nouns"} with like partners`, csv("similar", asked)], table(["Word", "Score", "", "Shared"], rows)));
  };
  return [withTitle(word, `similar ${pos}s`), later("Comparing it with every other", api("similar", asked).then(draw))];
}
