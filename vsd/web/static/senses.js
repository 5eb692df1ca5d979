// A verb's entry: its senses in the scope, each with its share, its arguments and its sentences.

import { askForWord } from "./home.js";
import { bar, card, chips, counted, empty, h, menu, number, percent, quiet, quotation, row, table } from "./page.js";
import { plain, usesPattern } from "./queries.js";
import { sentencesLink } from "./sentences.js";
import { api, csv } from "./server.js";
import { change, link } from "./state.js";
import { later } from "./waiting.js";

// A rarer sense gets only a line.
const LEAST_SHARE = 0.02;
export const COLOURS = 8;
const SAMPLES = [["", "500"], ["100", "100"], ["2000", "2,000"], ["5000", "5,000"]];

/** The senses that the server tags with by default come first. */
export function inventoryChoices({ own_senses: own, inventory }) {
  const named = [["wordnet", "WordNet"], ["propbank", "PropBank"]];
  return [["", own ?? named.find(([name]) => name === inventory)[1]], ...named.filter(([name]) => name !== inventory)];
}

export const senseName = ({ sense, gloss }) => gloss ?? sense ?? "no sense";

/** The concordance of one sense, or of those of its uses that pass a further test. */
export function linesOfSense(verb, { sense, lemma }, inventory, test) {
  const query = test || lemma !== verb || verb.includes(" ") ? usesPattern(lemma, test) : verb;
  return { view: "concordance", word: verb, query, sense, inventory };
}

export function senses(state, { scope, extent, overview }) {
  const { word, inventory, sample } = state;
  if (!word) return askForWord("Senses", { view: "senses" }, "Search for a verb to see what it means in this text.", extent.verbs);
  const choices = [...inventoryChoices(overview), ["none", "none: cluster the uses"]];
  const content = inventory === "none" || !extent.has_text
    ? later("Clustering its uses", clusters({ verb: word, pos: "verb", sample, ...scope }, extent))
    : later("Tagging its uses", entry({ word, pos: "verb", senses: true, inventory, sample, top: 6, ...scope }, extent));
  return [
    h("h1", {}, word, " ", h("small", {}, "senses")),
    extent.has_text
      ? h("div", { class: "controls" },
        menu("Inventory", "inventory", choices, inventory, (value) => change({ inventory: value })),
        menu("Uses to tag", "sample", SAMPLES, sample, (value) => change({ sample: value })))
      : quiet("Senses need the text, and some of this is only counts. Here are the verb's objects, grouped by their other verbs."),
    content,
  ];
}

async function entry(asked, extent) {
  const made = await api("sketch", asked);
  const linesOf = (sense, text, test, attributes) =>
    (sense.sense ? link(linesOfSense(made.verb, sense, asked.inventory, test), text, attributes) : h("span", attributes, text));
  const main = made.senses.filter((sense, at) => sense.share >= LEAST_SHARE || !at);
  const rare = made.senses.slice(main.length);
  const parts = made.senses.map((sense, at) => {
    const part = h("span", { class: at < main.length ? `colour-${at % COLOURS}` : "", title: `${percent(sense.share)}: ${senseName(sense)}` });
    part.style.flexGrow = sense.share;
    return part;
  });
  const partners = (sense, title, relation, nouns) => nouns.length > 0 && chips(h("span", { class: "role" }, title), nouns.map((each) =>
    linesOf(sense, [each.noun, " ", h("small", {}, number(each.frequency))], `${relation}="${plain(each.noun)}"`, { class: "chip" })));
  const cards = main.map((sense, at) => card(
    [h("span", { class: `swatch colour-${at % COLOURS}` }), `${at + 1}. `, sense.lemma !== made.verb && `${sense.lemma}: `, senseName(sense)],
    h("p", {},
      h("strong", {}, percent(sense.share)), " ",
      h("small", {}, `(${sense.interval.map(percent).join(" to ")}) · `, linesOf(sense, counted(sense.frequency, "use")), sense.gloss && ` · ${sense.sense}`)),
    partners(sense, "Subjects", "subject", sense.subjects),
    partners(sense, "Objects", "object", sense.objects),
    chips(h("span", { class: "role" }, "Patterns"), sense.patterns.slice(0, 4).map((each) =>
      linesOf(sense, [each.pattern, " ", h("small", {}, percent(each.share))], `pattern="${each.pattern}"`, { class: "chip" }))),
    h("ol", { class: "sentences" }, sense.examples.map((each) => quotation(each, extent)))));
  return [
    h("p", { class: "quiet" },
      link({ view: "concordance", word: made.verb, query: usesPattern(made.verb) }, counted(made.total, "use")),
      made.sampled < made.total && `, of which ${number(made.sampled)} were tagged; the counts below are of those, and their links tag more`,
      extent.fields.length > 0 && [" · ", link({ view: "charts", of: "senses", word: made.verb, inventory: asked.inventory }, "Chart the senses")],
      csv("sketch", asked)),
    h("div", { class: "shares", role: "img", "aria-label": `Shares of the senses: ${main.map((it) => percent(it.share)).join(", ")}` }, parts),
    h("div", { class: "cards roomy" }, cards,
      rare.length > 0 && card("Rarer senses", table(["Sense", "Uses"], rare.map((sense) =>
        row([[sense.lemma !== made.verb && `${sense.lemma}: `, senseName(sense)], linesOf(sense, number(sense.frequency), "", { class: "count" })]))))),
  ];
}

async function clusters(asked, extent) {
  const found = await api("uses", asked);
  if (!found.length) return empty("This verb has no objects to sort.");
  const cards = found.map((use, at) => card([`${at + 1}. ${use.nouns.slice(0, 3).join(", ")} `, h("small", {}, counted(use.frequency, "use"))],
    bar(use.frequency / found[0].frequency),
    use.verbs.length > 0 && quiet(`Things that you also ${use.verbs.join(", ")}`),
    chips(use.nouns.slice(0, 12).map((noun) => sentencesLink({ verb: asked.verb, noun, relation: "object", exact: false }, noun, { class: "chip" }))),
    use.examples.length > 0 && h("ol", { class: "sentences" }, use.examples.slice(0, 3).map((each) => quotation(each, extent))),
    use.examples.length > 3 && h("details", {},
      h("summary", {}, `The other ${counted(use.examples.length - 3, "sentence")} in the sample`),
      h("ol", { class: "sentences" }, use.examples.slice(3).map((each) => quotation(each, extent))))));
  return [quiet(counted(found.length, "cluster"), csv("uses", asked)), h("div", { class: "cards roomy" }, cards)];
}
