// Two words, or one word in two texts, as bars that face each other. The scope is always the first side.

import { filterForm } from "./filters.js";
import { RANKS, bar, card, empty, fill, h, menu, number, percent, quiet, row, table, textField } from "./page.js";
import { whereOf } from "./queries.js";
import { corpusNames } from "./scope.js";
import { inventoryChoices, linesOfSense, senseName } from "./senses.js";
import { api, csv } from "./server.js";
import { countLink } from "./sketch.js";
import { go, link, stateOf, urlOf } from "./state.js";
import { later } from "./waiting.js";

const RELATIONS = [["object", "objects"], ["subject", "subjects"], ["indirect_object", "indirect objects"]];
const PARTS_OF_SPEECH = [["", "whichever is commoner"], ["verb", "a verb"], ["noun", "a noun"], ["adjective", "an adjective"]];
const ALL_OF_YOURS = "*";
const TOP = 50;

export function compare(state, context) {
  const kind = state.with ?? (state.against_corpus && !state.other ? "corpus" : "word");
  const second = secondSide(kind, state, context);
  const advice = {
    word: "Give two words.",
    corpus: "Give a word, and the corpus to compare this text with.",
    part: "Give a word. Then choose the other documents, or narrow the text above to set it against the rest.",
  };
  const content = !state.word || !second
    ? empty(advice[kind])
    : later("Comparing", (state.relation === "senses" && kind !== "word" ? ofSenses : ofPartners)(state, second, context));
  return [h("h1", {}, "Compare"), form(kind, state, context), content];
}

/** What to ask for besides the first side, and the scope of the second; or nothing if the form is unfinished. */
function secondSide(kind, state, { scope, overview }) {
  if (kind === "word") return state.other && { asked: { other: state.other }, scope };
  if (kind === "corpus") {
    const corpus = state.against_corpus === ALL_OF_YOURS ? overview.default : state.against_corpus;
    return corpus && { asked: { against_corpus: corpus }, scope: { corpus } };
  }
  const where = whereOf(state, "against.") ?? (scope.where && `NOT (${scope.where})`);
  const corpus = scope.corpus.length ? scope.corpus : overview.default;
  return where && { asked: { against: where, against_corpus: corpus }, scope: { corpus: scope.corpus, where } };
}

/** Only the chosen kind of second side has its field, so nothing that was typed is ever passed over. */
function form(kind, state, { overview, scope, extent }) {
  const corpora = corpusNames(overview).map((name) => [name, name]);
  const kinds = [["word", "another word"], ["corpus", "another corpus"], extent.fields.length && ["part", "other documents"]].filter(Boolean);
  const submit = (event) => {
    event.preventDefault();
    go(urlOf({ view: "compare", ...stateOf(new FormData(made)) }));
  };
  const resubmit = () => made.requestSubmit();
  const bySenses = kind !== "word" && extent.has_text;
  const made = h("form", { onsubmit: submit });
  fill(made,
    h("div", { class: "controls" },
      textField("Word", "word", state.word),
      menu("As", "pos", PARTS_OF_SPEECH, state.pos, resubmit),
      menu("With", "with", kinds, kind, resubmit),
      kind === "word" && textField("The other word", "other", state.other),
      kind === "corpus" && menu("The other corpus", "against_corpus",
        [["", "choose one"], ...(overview.corpora.length > 1 ? [[ALL_OF_YOURS, "all of yours"]] : []), ...corpora], state.against_corpus, resubmit),
      menu("By its", "relation", bySenses ? [...RELATIONS, ["senses", "senses"]] : RELATIONS, state.relation ?? "object", resubmit),
      bySenses && state.relation === "senses"
        ? menu("Inventory", "inventory", inventoryChoices(overview), state.inventory, resubmit)
        : menu("Ranking", "rank", RANKS, state.rank ?? "frequency", resubmit),
      h("button", { id: "compare", class: "primary" }, "Compare")),
    kind === "part" && h("fieldset", {}, h("legend", {}, "The other documents (the rest, if none are chosen)"), filterForm(state, "against.", scope.corpus)));
  return made;
}

async function ofPartners({ word, pos, rank = "frequency", relation: named }, second, { scope }) {
  const relation = named && named !== "senses" ? named : "object";
  const asked = { word, pos, rank, relation, top: TOP, ...scope, ...second.asked };
  const made = await api("compare", asked);
  if (!made.rows.length) return empty("Neither side has a partner in this relation.");
  // Square roots, so that one very common partner does not flatten the rest.
  const longest = Math.max(...made.rows.flatMap((each) => [each.first_rate, each.second_rate]));
  const length = (rate) => Math.sqrt(rate / longest);
  const partnerPos = ["noun", "adverb"].includes(made.pos) ? "verb" : "noun";
  const described = { adjective: "modifier", adverb: "verb_adverb" }[made.pos];
  const count = (own, partner, frequency, side) => countLink(
    described ? { verb: own, noun: partner, relation: described, side } : { [made.pos]: own, [partnerPos]: partner, relation, side },
    frequency, partner);
  const isOfWords = Boolean(asked.other);
  const rows = made.rows.map((each) => row([
    count(made.words[0], each.word, each.first),
    bar(length(each.first_rate), "first"),
    link({ view: "sketch", word: each.word, pos: partnerPos }, each.word, { class: made.shared.includes(each.word) && "shared" }),
    bar(length(each.second_rate), "second"),
    count(made.words[1], each.word, each.second, isOfWords ? undefined : second.scope),
  ]));
  const subject = isOfWords ? `As ${made.pos}s` : `For the ${made.pos} “${made.words[0]}”`;
  return butterfly([`${subject}, ${made.shared.length} of the top ${TOP} ${made.shared.length === 1 ? "is" : "are"} shared`, csv("compare", asked)],
    `Shared ones are bold. Numbers are counts; a bar grows with the square root of the rate per ${made.unit}.`, made, rows);
}

async function ofSenses({ word, inventory }, second, { scope }) {
  const asked = { word, pos: "verb", senses: true, inventory, ...scope, ...second.asked };
  const made = await api("compare", asked);
  const share = (sense, value, side) =>
    (value && sense.sense ? link(linesOfSense(made.verb, sense, inventory), percent(value), { class: "count" }, side) : percent(value));
  const rows = made.senses.map((each) => row([
    share(each, each.first_share),
    bar(each.first_share, "first"),
    h("span", { class: each.p !== null && each.p < 0.05 && "shared" }, each.lemma !== made.verb && `${each.lemma}: `, senseName(each)),
    bar(each.second_share, "second"),
    share(each, each.second_share, second.scope),
  ]));
  return butterfly([`The senses of “${made.verb}”`, csv("compare", asked)],
    `Shares are of ${made.sampled.map((size) => number(size)).join(" and ")} tagged uses. A bold sense differs by more than chance would give.`, made, rows);
}

const butterfly = (title, note, made, rows) =>
  h("div", { class: "narrow butterfly" }, card(title, quiet(note), table(["", made.first, "", made.second, ""], rows)));
