// The frequency of some lines, or the shares of a word's senses, over time or by any other field.

import { askedOf, queryForm, queryOf } from "./concordance.js";
import { countLink, inventoryMenu, linesUrl, posMenu } from "./controls.js";
import { Division, numbersCard, withInterval } from "./division.js";
import { askForWord } from "./home.js";
import { empty, h, number, percent, row, textField } from "./page.js";
import { COLOURS, senseName, usesOf } from "./senses.js";
import { api, csv } from "./server.js";
import { parsed } from "./state.js";
import { later } from "./waiting.js";

const LEAST_SHARE = 0.04;
const TAGGED_IN_A_PART = 2000;
const noFields = () => [h("h1", {}, "Chart"), empty("A chart needs text with fields, such as dates, or with several files.")];

export function charts(state, context) {
  if (!context.extent.fields.length) return noFields();
  const division = new Division(state, context.extent, 30);
  return [
    h("h1", {}, "Chart"),
    queryForm(state, "Draw", textField("Beside (optional)", "beside", state.beside), division.controls),
    state.word && later("Counting", ofLines(state, division, context)),
  ];
}

async function ofLines(state, division, { scope }) {
  const named = async (query, pattern) => {
    const isPattern = await api("page/kind", { query }) === "pattern";
    return { ...queryOf(state), query, about: isPattern ? pattern : `“${query}”` };
  };
  const counts = await Promise.all([
    parsed(state.count) ?? named(queryOf(state).query, "the pattern"),
    ...(state.beside ? [named(state.beside, "the pattern beside it")] : []),
  ]);
  return division.rates(`Hits of ${counts.map((count) => count.about).join(" and ")}, per million words`, counts.map((count) =>
    ({ name: count.about, asked: { ...askedOf(count), ...scope }, hrefOf: (value) => linesUrl(division.narrowed(count, value)) })));
}

export function trends(state, context) {
  const { extent, overview } = context;
  if (!extent.fields.length) return noFields();
  if (!state.word) return askForWord("Senses", state, "Search for a word to see its senses rise and fall.", extent.verbs);
  const division = new Division(state, extent, 10);
  return [
    h("h1", {}, state.word, " ", h("small", {}, `senses by ${division.field.name}`)),
    h("div", { class: "controls" }, posMenu(state.pos), inventoryMenu(state.inventory, overview), division.controls),
    later("Tagging its uses in each part", ofSenses(state, division, context)),
  ];
}

async function ofSenses({ word, pos, inventory }, division, { scope }) {
  const asked = { word, pos, senses: true, inventory, ...division.asked, ...scope };
  const made = await api("sketch", asked);
  const senses = made.senses.filter((sense, at) => sense.share >= LEAST_SHARE || !at).slice(0, COLOURS);
  const parts = senses[0].distribution;
  const hrefOf = (part, sense) => linesUrl(division.narrowed(usesOf(made, TAGGED_IN_A_PART, sense), part.value));
  const series = senses.map((sense, which) => ({
    name: `${which + 1}. ${senseName(made, sense)}`,
    points: sense.distribution.map((part) => ({
      value: 100 * part.share,
      interval: part.interval.map((end) => 100 * end),
      href: part.share > 0 && hrefOf(part, sense),
      title: `${division.nameOf(part.value)}\n${senseName(made, sense)}: ${percent(part.share)}`,
    })),
  }));
  const rows = parts.map((part, at) => row([
    String(division.labelOf(part.value)),
    part.sampled < part.total ? `about ${number(part.total)}` : countLink(part.total, hrefOf(part)),
    number(part.sampled),
    ...series.map(({ points: { [at]: point } }) => h(point.href ? "a" : "span", { href: point.href, class: "count" }, withInterval(point, 0))),
  ]));
  const headings = [division.field.name, "Uses", "Tagged", ...senses.map((_, which) => `Sense ${which + 1}, %`)];
  return division.figure(`Senses of the ${made.pos} “${made.verb}”, as % of its uses`,
    parts.map((part) => part.value), parts.map((part) => part.total), series, numbersCard(csv("sketch", asked), headings, rows));
}
