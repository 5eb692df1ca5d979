// A word's entry: its senses in the scope, each with its share, its partners and its sentences. And its uses in clusters.

import { choice, countLink, inventoryMenu, linesUrl, posMenu } from "./controls.js";
import { askForWord } from "./home.js";
import { bar, card, chips, counted, empty, h, number, percent, quiet, quotation, row, table } from "./page.js";
import { sentencesLink } from "./sentences.js";
import { api, csv } from "./server.js";
import { link } from "./state.js";
import { later } from "./waiting.js";

// A rarer sense gets only a line.
const LEAST_SHARE = 0.02;
export const COLOURS = 8;
const SAMPLES = [["100", "100"], ["", "500"], ["2000", "2,000"], ["5000", "5,000"]];
const LISTS = { subjects: "Subjects", objects: "Objects", patterns: "Patterns", verbs: "Verbs", modifiers: "Modifiers", frames: "Frames", describes: "Describes" };
const EXAMPLES_SHOWN = 3;

/** An expression's or a compound's sense has its own lemma before it. */
export const senseName = ({ verb }, { lemma, sense, gloss }) => `${lemma === verb ? "" : `${lemma}: `}${gloss ?? sense ?? "no sense"}`;

/** The count of those of a word's `tagged` uses that have a meaning, or of them all. */
export function usesOf(made, tagged, meaning) {
  const about = `the ${made.pos} “${made.verb}”${meaning ? ` as “${senseName(made, meaning)}”` : ""}`;
  return { kind: "uses", query: made.verb, pos: made.pos, tagged, lemma: meaning?.lemma, sense: meaning?.sense, about };
}

export function senses(state, context) {
  const { word, pos, inventory, sample } = state;
  const { scope, extent, overview } = context;
  if (!word) return askForWord("Senses", state, "Search for a word to see what it means in this text.", [...extent.verbs, ...extent.nouns]);
  if (!extent.has_text) return clusters(state, context);
  const title = h("h1", {}, word, " ", h("small", {}, "senses"));
  const asked = { word, pos, senses: true, inventory, sample, top: 6, ...scope };
  const draw = (made) => {
    title.replaceChildren(made.verb, " ", h("small", {}, `senses of the ${made.pos}`));
    return entry(made, asked, extent);
  };
  return [
    title,
    h("div", { class: "controls" }, posMenu(pos), inventoryMenu(inventory, overview), choice("Uses to tag", "sample", [...SAMPLES, ["0", "all"]], sample)),
    later("Tagging its uses", api("sketch", asked).then(draw)),
  ];
}

function entry(made, asked, extent) {
  const usesLink = (total, sense, noun) => countLink(total, linesUrl(usesOf(made, asked.sample, sense)), noun);
  const main = made.senses.filter((sense, at) => sense.share >= LEAST_SHARE || !at);
  const rare = made.senses.slice(main.length);
  const parts = made.senses.map((sense, at) => {
    const part = h("span", { class: at < main.length ? `color-${at % COLOURS}` : "", title: `${percent(sense.share)}: ${senseName(made, sense)}` });
    part.style.flexGrow = sense.share;
    return part;
  });
  const chip = (sense, listed, { noun, pattern, word = noun ?? pattern, frequency }) => {
    const uses = usesOf(made, asked.sample, sense);
    const href = linesUrl({ ...uses, listed, partner: word, about: `${uses.about}, sure, with “${word}”` });
    return h("a", { class: "chip", href, "data-count": frequency }, word, " ", h("small", {}, number(frequency)));
  };
  const cards = main.map((sense, at) => card([h("span", { class: `swatch color-${at % COLOURS}` }), `${at + 1}. ${senseName(made, sense)}`],
    h("p", {},
      h("strong", {}, percent(sense.share)), " ",
      h("small", {}, `(${sense.interval.map(percent).join(" to ")}) · `, usesLink(sense.frequency, sense, "use"),
        sense.sense && sense.sure < sense.frequency && [", ", h("span", { class: "doubtful" }, `${number(sense.frequency - sense.sure)} doubtful`)],
        sense.gloss && ` · ${sense.sense}`)),
    Object.entries(LISTS).map(([listed, title]) => sense[listed].length > 0
      && chips(h("span", { class: "role" }, title), sense[listed].slice(0, asked.top).map((each) => chip(sense, listed, each)))),
    h("ol", { class: "sentences" }, sense.examples.map((each) => quotation(each, extent)))));
  return [
    quiet(
      made.sampled < made.total && `It has about ${counted(made.total, "use")}. The counts are of a sample of `,
      usesLink(made.sampled, undefined, "use"),
      ". Only the uses that are not doubtful give a sense its partners.",
      csv("sketch", asked)),
    h("div", { class: "shares", role: "img", "aria-label": `Shares of the senses: ${main.map((it) => percent(it.share)).join(", ")}` }, parts),
    h("div", { class: "cards roomy" }, cards,
      rare.length > 0 && card("Rarer senses", table(["Sense", "Uses"], rare.map((sense) => row([senseName(made, sense), usesLink(sense.frequency, sense)]))))),
  ];
}

export function clusters(state, { scope, extent }) {
  const { word, pos, sample } = state;
  if (!word) return askForWord("Clusters", state, "Search for a word to let its uses sort themselves, with no dictionary.", extent.verbs);
  const asked = { verb: word, pos, sample, ...scope };
  const quotations = (examples) => h("ol", { class: "sentences" }, examples.map((each) => quotation(each, extent)));
  const cluster = ({ nouns, verbs, modifiers, frequency, examples }, at, [largest]) => {
    const size = examples.length && examples.length !== frequency ? `${number(examples.length)} in the sample, so about ${counted(frequency, "use")}` : counted(frequency, "use");
    const partners = [...nouns, ...modifiers].slice(0, 12);
    const chip = (noun) => (examples.length
      ? link({ view: "sketch", word: noun }, noun, { class: "chip" })
      : sentencesLink({ verb: word, noun, relation: "object", exact: false }, noun, { class: "chip" }));
    return card([`${at + 1}. ${[...partners, ...verbs].slice(0, 3).join(", ")} `, h("small", {}, size)],
      bar(frequency / largest.frequency),
      verbs.length > 0 && quiet(`${nouns.length ? "Things that you also" : "With the verbs"} ${verbs.slice(0, 8).join(", ")}`),
      chips(partners.map(chip)),
      examples.length > 0 && quotations(examples.slice(0, EXAMPLES_SHOWN)),
      examples.length > EXAMPLES_SHOWN && h("details", {},
        h("summary", {}, `The other ${counted(examples.length - EXAMPLES_SHOWN, "sentence")}`), quotations(examples.slice(EXAMPLES_SHOWN))));
  };
  const draw = (found) => (found.length ? [
    quiet(counted(found.length, "cluster"), csv("uses", asked), found[0].examples.length > 0 && csv("page/clusters", asked, "CSV of the sentences")),
    h("div", { class: "cards roomy" }, found.map(cluster)),
  ] : empty("This word has nothing to sort."));
  return [
    h("h1", {}, word, " ", h("small", {}, "clusters of its uses")),
    extent.has_text
      ? h("div", { class: "controls" }, posMenu(pos), choice("Uses to sort", "sample", SAMPLES, sample))
      : quiet("Senses need the text, and some of this is only counts. Here are the verb's objects, grouped by their other verbs."),
    later("Clustering its uses", api("uses", asked).then(draw)),
  ];
}
