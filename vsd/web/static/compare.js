// Two words, or one word in two texts, as bars that face each other. The scope is always the first side.

import { RANKS, inventoryMenu, linesUrl, posMenu, sketchLink } from "./controls.js";
import { filterForm } from "./filters.js";
import { bar, card, empty, h, menu, number, percent, quiet, row, table, textField } from "./page.js";
import { corpusNames } from "./scope.js";
import { senseName, usesOf } from "./senses.js";
import { recordsLink } from "./sentences.js";
import { api, csv } from "./server.js";
import { go, scopeOf, stateOf, urlOf } from "./state.js";
import { later } from "./waiting.js";
import { inWords, restOf, whereOf } from "./where.js";

const RELATIONS = [["object", "objects"], ["subject", "subjects"], ["indirect_object", "indirect objects"]];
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

/** What to ask for besides the first side, and for another text its `scope` and the two `names`. Nothing if the form is unfinished. */
function secondSide(kind, state, { scope: first, overview }) {
  if (kind === "word") return state.other && { asked: { other: state.other } };
  const corpora = first.corpus.length ? first.corpus : overview.default;
  if (kind === "corpus") {
    const corpus = state.against_corpus === ALL_OF_YOURS ? overview.default : state.against_corpus && [state.against_corpus];
    // With no corpus chosen, the first side is all the others.
    const own = first.corpus.length ? corpora : corpora.filter((name) => !corpus?.includes(name));
    const chosen = own.length ? own : corpora;
    const names = corpus && [[chosen.join(", "), inWords(state)].filter(Boolean).join(", "), corpus.join(", ")];
    return corpus && { asked: { corpus: chosen, against_corpus: corpus }, own: { ...scopeOf(state), corpus: chosen }, scope: { corpus }, names };
  }
  const filters = Object.entries(state).filter(([name]) => name.startsWith("against.")).map(([name, value]) => [name.slice("against.".length), value]);
  const chosen = { ...Object.fromEntries(filters), corpus: state.corpus };
  const scope = whereOf(chosen) ? chosen : restOf(scopeOf(state));
  const names = [inWords(state) || corpora.join(", "), scope === chosen ? inWords(scope) : "the rest"];
  return whereOf(scope) && { asked: { against: whereOf(scope), against_corpus: corpora }, scope, names };
}

/** Only the chosen kind of second side has its field, so nothing that was typed is ever passed over. */
function form(kind, state, { overview, scope, extent }) {
  const kinds = [["word", "another word"], ["corpus", "another corpus"], extent.fields.length && ["part", "other documents"]].filter(Boolean);
  const submit = (event) => {
    event.preventDefault();
    go(urlOf({ view: "compare", pos: state.pos, ...stateOf(new FormData(event.target)) }));
  };
  const bySenses = kind !== "word" && extent.has_text;
  return h("form", { onsubmit: submit },
    h("div", { class: "controls" },
      textField("Word", "word", state.word),
      posMenu(state.pos),
      menu("With", "with", kinds, kind),
      kind === "word" && textField("The other word", "other", state.other),
      kind === "corpus" && menu("The other corpus", "against_corpus",
        [["", "choose one"], ...(overview.corpora.length > 1 ? [[ALL_OF_YOURS, "all of yours"]] : []), ...corpusNames(overview)], state.against_corpus),
      menu("By its", "relation", bySenses ? [...RELATIONS, "senses"] : RELATIONS, state.relation ?? "object"),
      bySenses && state.relation === "senses" ? inventoryMenu(state.inventory, overview) : menu("Ranking", "rank", RANKS, state.rank ?? "frequency"),
      h("button", { id: "compare", class: "primary" }, "Compare")),
    kind === "part" && h("fieldset", {}, h("legend", {}, "The other documents (the rest, if none are chosen)"), filterForm(state, "against.", scope.corpus)));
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
  const count = (own, partner, frequency, side) => recordsLink(
    described ? { verb: own, noun: partner, relation: described, side } : { [made.pos]: own, [partnerPos]: partner, relation, side },
    frequency, partner);
  const rows = made.rows.map((each) => row([
    count(made.words[0], each.word, each.first, second.own),
    bar(length(each.first_rate), "first"),
    // A partner that only the second side has is looked up there.
    sketchLink(each.word, partnerPos, { class: made.shared.includes(each.word) && "shared" }, each.first ? undefined : second.scope),
    bar(length(each.second_rate), "second"),
    count(made.words[1], each.word, each.second, second.scope),
  ]));
  const subject = second.names ? `For the ${made.pos} “${made.words[0]}”` : `As ${made.pos}s`;
  return butterfly([`${subject}, ${made.shared.length} of the top ${TOP} ${made.shared.length === 1 ? "is" : "are"} shared`, csv("compare", asked)],
    `Shared ones are bold. Numbers are counts; a bar grows with the square root of the rate per ${made.unit}.`, second.names ?? made.words, rows);
}

async function ofSenses({ word, pos, inventory }, second, { scope }) {
  const asked = { word, pos, senses: true, inventory, ...scope, ...second.asked };
  const made = await api("compare", asked);
  const share = (sense, value, uses, side) =>
    (uses ? h("a", { class: "count", href: linesUrl(usesOf(made, undefined, sense), side), "data-count": uses }, percent(value)) : percent(value));
  const rows = made.senses.map((each) => row([
    share(each, each.first_share, each.first, second.own),
    bar(each.first_share, "first"),
    h("span", { class: each.p !== null && each.p < 0.05 && "shared" }, senseName(made, each)),
    bar(each.second_share, "second"),
    share(each, each.second_share, each.second, second.scope),
  ]));
  return butterfly([`The senses of the ${made.pos} “${made.verb}”`, csv("compare", asked)],
    `Shares are of ${made.sampled.map((size) => number(size)).join(" and ")} tagged uses. A bold sense differs by more than chance would give.`, second.names, rows);
}

const butterfly = (title, note, [first, second], rows) =>
  h("div", { class: "narrow butterfly" }, card(title, quiet(note), table(["", first, "", second, ""], rows)));
