// One word's partners in each relation, its grammar, and the words that are like it.

import { lines } from "./concordance.js";
import { PARTS_OF_SPEECH, RANKS, choice, countLink, posMenu, sketchLink } from "./controls.js";
import { askForWord } from "./home.js";
import { bar, card, counted, empty, h, number, percent, quiet, relationName, row, table } from "./page.js";
import { recordsLink, sentencesLink } from "./sentences.js";
import { api, csv } from "./server.js";
import { changed, link, urlOf } from "./state.js";
import { later } from "./waiting.js";

export function sketch(state, context) {
  const { word, pos, rank = "logdice", relation } = state;
  const { scope, extent } = context;
  if (!word) return askForWord("Sketch", state, "Search for a word to see the words that it goes with.", [...extent.verbs, ...extent.nouns]);
  const asked = { word, pos, rank, relation: relation ?? "all", top: relation ? 60 : 12, ...scope };
  const title = h("h1", {}, word);
  const draw = (made) => {
    const hasRecords = ["verb", "noun"].includes(made.pos);
    const total = hasRecords
      ? sentencesLink({ [made.pos]: made.word }, counted(made.frequency, "record"), { "data-count": made.frequency })
      : counted(made.frequency, "phrase");
    title.replaceChildren(made.word, " ", h("small", {}, made.pos, made.frequency > 0 && [", in ", total]));
    const relations = new Set(["object", "subject", "indirect_object", ...Object.keys(made.totals), relation ?? "object"]);
    const cards = [...recordCards(made, asked), ...grammarCards(made, asked)];
    return [
      h("div", { class: "controls" },
        posMenu(pos),
        choice("Ranking", "rank", RANKS, rank),
        (hasRecords || relation) && choice("Relation", "relation", [["", "all"], ...[...relations].map((it) => [it, relationName(it)])], relation)),
      made.others.length > 0 && quiet("It also matches", made.others.map((other) => [" · ", sketchLink(other, made.pos)])),
      cards.length ? h("div", { class: "cards" }, cards) : empty("No partner to show with these choices. Try another ranking or relation."),
    ];
  };
  // Any word that the text has leads somewhere, though it may have no partners that are counted.
  const orLines = async (error) => {
    const found = error.status === 404 && await lines(state, context).catch(() => undefined);
    if (!found) throw error;
    const another = pos && [" ", h("a", { href: changed({ pos: undefined }) }, "Try any part of speech"), "."];
    return [h("p", {}, `It has no sketch${pos ? ` as a${/^a/.test(pos) ? "n" : ""} ${pos}` : ""} in this text, so here are its lines.`, another), found];
  };
  return [title, later("Counting its partners", api("sketch", asked).then(draw, orLines))];
}

function recordCards(made, asked) {
  const partnerPos = made.pos === "verb" ? "noun" : "verb";
  const best = Math.max(...made.rows.map((each) => each.score));
  const score = { mi: "MI", lmi: "LMI" }[asked.rank];
  return Object.entries(made.totals).map(([relation, total]) => {
    const rows = made.rows.filter((each) => each.relation === relation).map((each) => row([
      sketchLink(each[partnerPos], partnerPos),
      recordsLink({ verb: each.verb, noun: each.noun, relation }, each.frequency, each[partnerPos]),
      each.per_million === null ? "–" : number(each.per_million, each.per_million < 100 ? 2 : 0),
      number(score ? each.score : each.logdice, 1),
      bar(each.score / best),
    ]));
    const title = made.pos === "verb" ? relationName(relation) : `as ${relationName(relation).replace(/^(.*) …$/, "“… $1”")}`;
    const download = csv("sketch", { ...asked, pos: made.pos, relation, top: 0 });
    return card([title, " ", h("small", {}, recordsLink({ [made.pos]: made.word, relation }, total, title)), download],
      table([made.pos === "verb" ? "Noun" : "Verb", "Count", "Per M", score ?? "logDice", ""], rows));
  });
}

function grammarCards(made, asked) {
  const { word, pos, patterns, frames } = made;
  const download = (part) => csv("page/grammar", { ...asked, pos, part, top: 0 });
  // Each part has its name, its title, the class of its words, and which of their relation's two words they are.
  const parts = [
    ["modified", `${word} …`, pos === "adjective" ? "noun" : undefined, "noun"],
    ["subjects", `… is ${word}`, "noun", "noun"],
    ["modifiers", `… ${word}`, pos === "noun" ? undefined : "adverb", "verb"],
    ["possessors", `…’s ${word}`, "noun", "verb"],
    ["conjuncts", `${word} and/or …`, pos, "noun"],
    ...(frames ?? []).map(({ preposition, nouns }) => [`prep_${preposition}`, `${word} ${preposition.replaceAll("_", " ")} …`, "noun", "noun", nouns]),
    ["before", `… and ${word}`, "verb", "verb"],
    ["after", `${word} and …`, "verb", "noun"],
  ];
  const cards = parts.map(([part, title, wordClass, place, words = made[part]]) => words?.length > 0 && card([title, download(part)],
    table(["Word", "Count", "logDice"], words.map((each) => row([
      // What an adverb modifies is of the class that its relation names, as in `verb_adverb`.
      sketchLink(each.word, wordClass ?? PARTS_OF_SPEECH.find((it) => each.relation === `${it}_adverb`)),
      recordsLink({ verb: word, noun: word, [place]: each.word, relation: each.relation }, each.frequency, each.word),
      number(each.logdice, 1),
    ])))));
  const rows = (patterns ?? []).map((each) => row([
    each.pattern,
    countLink(each.frequency, urlOf({ view: "concordance", word, pos, query: each.query })),
    percent(each.share),
    bar(each.share),
  ]));
  return [rows.length > 0 && card(["patterns", download("patterns")], table(["Pattern", "Count", "Share", ""], rows)), ...cards].filter(Boolean);
}

export function similar(state, { scope, extent }) {
  const { word } = state;
  if (!word) return askForWord("Similar words", state, "Search for a word to see which others have like partners.", extent.nouns);
  const asked = { word, pos: state.pos, ...scope };
  const draw = (found) => {
    if (!found.length) return empty("No other word has the same partners.");
    const pos = ["verb", "noun"].find((each) => each in found[0]) ?? state.pos;
    const rows = found.map(({ verb, noun, word: other = verb ?? noun, score, verbs, nouns, words = verbs ?? nouns }) => row([
      sketchLink(other, pos),
      number(score, 2),
      bar(score / found[0].score),
      link({ view: "compare", word, other, pos }, words.join(", "), { class: "words", title: "Compare the two" }),
    ]));
    return h("div", { class: "narrow" }, card(["Words with like partners", csv("similar", asked)], table(["Word", "Score", "", "Shared"], rows)));
  };
  return [
    h("h1", {}, word, " ", h("small", {}, "similar words")),
    h("div", { class: "controls" }, posMenu(state.pos)),
    later("Comparing it with every other", api("similar", asked).then(draw)),
  ];
}
