// A word's or a sense's frequency over time, or by any other field.

import { askForWord } from "./home.js";
import { card, empty, fileName, form, h, menu, number, percent, row, table, textField } from "./page.js";
import { picture } from "./picture.js";
import { FORMS, both, fieldName, hasValue, sought, usesPattern } from "./queries.js";
import { COLOURS, inventoryChoices, linesOfSense, senseName } from "./senses.js";
import { api, csv } from "./server.js";
import { change, link, scopeOf } from "./state.js";
import { later } from "./waiting.js";

const MOST_BARS = 40;
const MOST_POINTS = 1000;
const GOOD_NUMBER_OF_BINS = 30;
const LEAST_SHARE = 0.04;
const NO_VALUE = "(none)";

export function charts(state, context) {
  const { extent, overview } = context;
  const { word, of } = state;
  if (!extent.fields.length) return [h("h1", {}, "Charts"), empty("A chart needs text with fields, such as dates, or with several files.")];
  const field = extent.fields.find((each) => each.name === state.by)
    ?? extent.fields.find((each) => each.name === "year") ?? extent.fields.find((each) => each.kind !== "text") ?? extent.fields[0];
  const bins = binsOf(field, of === "senses" ? GOOD_NUMBER_OF_BINS / 3 : GOOD_NUMBER_OF_BINS);
  const bin = bins.choices.some(([value]) => value === state.bin) ? state.bin : bins.usual;
  const division = { field, bin: bin === "none" ? undefined : bin };
  const text = of === "senses" ? word : state.query ?? word;
  const forms = state.query ? state.forms : "all";
  const submit = () => document.querySelector("#draw").click();
  const draw = ({ text: typed, ...values }) => change({
    ...values,
    bin: values.by === field.name && values.of === (of ?? "") && values.bin,
    query: values.of ? undefined : typed,
    word: values.of || /^\p{L}+$/u.test(typed) ? typed : word,
  });
  const controls = form(draw,
    menu("Chart", "of", [["", "a word or pattern"], ["senses", "a verb's senses"]], of, submit),
    textField(of ? "Verb" : "Word or pattern", "text", text),
    of ? menu("Inventory", "inventory", inventoryChoices(overview), state.inventory, submit) : [
      textField("Beside (optional)", "beside", state.beside),
      menu("Words", "forms", FORMS, forms, submit),
    ],
    menu("By", "by", extent.fields.map((each) => [each.name, each.name]), field.name, submit),
    bins.choices.length > 0 && menu("In steps of", "bin", bins.choices, bin, submit),
    h("button", { id: "draw", class: "primary" }, "Draw"));
  if (!text) {
    const [title, ...rest] = askForWord("Charts", { view: "charts", of, by: field.name }, "Name a word to chart.", of ? extent.verbs : extent.nouns);
    return [title, controls, rest];
  }
  const content = of
    ? later("Tagging its uses in each part", ofSenses(state, division, context))
    : later("Counting", ofWords(state, [text, state.beside].filter(Boolean), forms, division, context));
  return [h("h1", {}, "Charts"), controls, content];
}

/** The widths of bin that suit a field, and the one that gives no more than about `most` bins. */
function binsOf({ kind, lowest, highest, distinct }, most) {
  if (kind === "text") return { choices: [] };
  const span = kind === "date" ? parseInt(highest) - parseInt(lowest) : highest - lowest;
  const widths = [-2, -1, 0, 1, 2, 3, 4, 5, 6].flatMap((power) => [1, 2, 5].map((step) => Number(`${step}e${power}`)))
    .filter((width) => width <= span / 2 && span / width <= 10 * most && (width > 1 || (kind === "number" && (distinct > span + 1 || !Number.isInteger(span)))));
  const wide = widths.map((width) => [String(width), kind === "date" ? `${width} years` : String(width)]);
  const usual = String(widths.find((width) => span / width <= most) ?? "none");
  if (kind === "number") return { choices: [["none", "each value"], ...wide], usual: distinct <= most ? "none" : usual };
  const fine = [["none", "a day"], ["month", "a month"], ["year", "a year"]];
  return { choices: [...fine, ...wide], usual: distinct <= most ? "none" : 12 * span <= most ? "month" : span <= most ? "year" : usual };
}

/** The scope of one part of a division. */
function partScope(state, { field, bin }, value) {
  const isRange = value !== null && Number(bin) > 0;
  const end = isRange && Number((value + Number(bin)).toPrecision(12));
  const part = isRange ? `${fieldName(field.name)}:>=${value} AND ${fieldName(field.name)}:<${end}` : hasValue(field.name, value);
  return { ...scopeOf(state), where: both(state.where, part) };
}

const labelOf = ({ field }, value, extent) => (value === null ? NO_VALUE : field.name === "file" ? fileName(value, extent) : value);

/** The places of the parts to draw: all of an ordered field's, or the largest of a named one's. */
function drawn({ field }, values, sizes) {
  const places = [...values.keys()];
  if (field.kind !== "text") return places.filter((at) => values[at] !== null);
  return places.toSorted((a, b) => sizes[b] - sizes[a]).slice(0, MOST_BARS);
}

async function ofWords(state, texts, forms, division, { scope, extent }) {
  const asked = texts.map((text) => ({ query: sought(text, forms), by: division.field.name, bin: division.bin, ...scope }));
  const found = await Promise.all(asked.map((values) => api("find", values)));
  const values = found[0].map((share) => share.value);
  const places = drawn(division, values, found[0].map((share) => share.per_million));
  const rows = values.slice(0, MOST_POINTS).map((value, at) => row([
    String(labelOf(division, value, extent)),
    number(found[0][at].words),
    ...found.flatMap((shares, which) => [
      shares[at].frequency
        ? link({ view: "concordance", word: state.word, query: asked[which].query }, number(shares[at].frequency), { class: "count" }, partScope(state, division, value))
        : "0",
      number(shares[at].per_million, 1),
    ]),
  ]));
  return figure(division, {
    title: `${texts.join(" and ")}, per million words`,
    labels: places.map((at) => labelOf(division, values[at], extent)),
    series: found.map((shares, which) => ({ name: texts[which], values: places.map((at) => shares[at].per_million) })),
  }, values.length, h("span", { class: "saving" }, asked.map((each, which) => csv("find", each, texts.length > 1 ? `CSV of ${texts[which]}` : "CSV"))),
  table([division.field.name, "Words", ...texts.flatMap((text) => [texts.length > 1 ? text : "Hits", "Per million"])], rows));
}

async function ofSenses(state, division, { scope, extent }) {
  const { word, inventory } = state;
  const asked = { word, pos: "verb", senses: true, inventory, by: division.field.name, bin: division.bin, ...scope };
  const made = await api("sketch", asked);
  const senses = made.senses.filter((sense, at) => sense.share >= LEAST_SHARE || !at).slice(0, COLOURS);
  const parts = senses[0].distribution;
  const places = drawn(division, parts.map((part) => part.value), parts.map((part) => part.total));
  const cell = (sense, at) => {
    const { share, interval, value } = sense.distribution[at];
    if (!share || !sense.sense) return percent(share);
    const about = { class: "count", title: interval.map(percent).join(" to ") };
    return link(linesOfSense(made.verb, sense, inventory), percent(share), about, partScope(state, division, value));
  };
  const rows = parts.slice(0, MOST_POINTS).map((part, at) =>
    row([String(labelOf(division, part.value, extent)),
      link({ view: "concordance", word: made.verb, query: usesPattern(made.verb) }, number(part.total), { class: "count" }, partScope(state, division, part.value)),
      number(part.sampled), ...senses.map((sense) => cell(sense, at))]));
  return figure(division, {
    title: `Senses of ${made.verb}, as % of its uses`,
    labels: places.map((at) => labelOf(division, parts[at].value, extent)),
    series: senses.map((sense, which) => ({ name: `${which + 1}. ${senseName(sense)}`, values: places.map((at) => 100 * sense.distribution[at].share) })),
  }, parts.length, csv("sketch", asked),
  table([division.field.name, "Uses", "Tagged", ...senses.map((sense, which) => `Sense ${which + 1}`)], rows));
}

function figure({ field }, chart, parts, downloads, numbers) {
  if (chart.labels.length > MOST_POINTS) return empty(`That makes ${number(parts)} parts. Choose larger steps.`);
  const isCut = field.kind === "text" && chart.labels.length < parts;
  return [
    chart.labels.length > 0 && picture({ kind: field.kind === "text" ? "bars" : "lines", ...chart }, isCut && `These are ${chart.labels.length} of ${number(parts)} values.`),
    h("div", { class: "narrow" }, card(["The numbers", downloads], numbers)),
  ];
}
