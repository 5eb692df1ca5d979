// Who did what to whom, with the uses that are denied or only promised, wished for and the like set apart.

import { PAGE, inventoryMenu, pageOf, paged, removal, sureness } from "./controls.js";
import { Division } from "./division.js";
import { chips, counted, empty, form, h, marked, number, quiet, row, sourceName, table, textField } from "./page.js";
import { api, csv } from "./server.js";
import { change, changed, go, parsed } from "./state.js";
import { later } from "./waiting.js";

const STATUSES = { stated: "said to happen", denied: "denied", modal: "modal" };
const SLOTS = [["subject", "who (subject)"], ["verb", "what (verb)"], ["object", "whom (object)"]];

export function events(state, context) {
  const { word, verb, subject, object, status, part } = state;
  const { extent, overview, scope } = context;
  const title = h("h1", {}, "Events ", h("small", {}, "who did what to whom, and did they?"));
  if (!extent.has_text) return [title, empty("Events are read from the text, and some of this is only counts. Choose other corpora.")];
  if (word && !(verb ?? subject ?? object)) return [title, later("Looking it up", placeWord(state, scope))];
  const division = new Division(state, extent, 20, SLOTS);
  const asked = { kind: "events", query: verb, subject, object, ...scope };
  const chosen = { ...asked, ...(part && { ...division.asked, part }) };
  const inventory = state.inventory ?? (overview.own_senses ? undefined : "propbank");
  const hasChart = !part && !status && pageOf(state) === 1;
  const search = (typed) => {
    const values = Object.fromEntries(Object.entries(typed).map(([name, value]) => [name, value.trim()]));
    change({ ...values, word: values.verb || values.object || values.subject, pos: values.verb ? "verb" : "noun", query: undefined, part: undefined, status: undefined });
  };
  return [
    title,
    form(search,
      textField("Who", "subject", subject, { placeholder: "anyone" }),
      textField("Did what", "verb", verb, { placeholder: "any verb" }),
      textField("To whom or what", "object", object, { placeholder: "anything" }),
      h("button", { id: "list", class: "primary" }, "List"),
      inventoryMenu(inventory, overview),
      hasChart && division.controls),
    part && chips("Only", removal(division.nameOf(parsed(part) ?? null), changed({ part: undefined, status: undefined }))),
    later("Counting", totals(chosen, status).then((tabs) => [
      tabs,
      hasChart && later("Counting", chart(state, asked, division)),
      later("Reading the events", listed(state, { ...chosen, kind: undefined, status, inventory }, context)),
    ])),
  ];
}

/** A word that comes from another view is the verb, or if it is a noun, the object. */
async function placeWord({ word, pos }, scope) {
  const meant = await api("page/word", { word, pos, ...scope }).catch(() => ({}));
  go(changed({ [meant.pos === "noun" ? "object" : "verb"]: word }), true);
}

async function chart({ subject = "anyone", verb, object }, asked, division) {
  const isPattern = verb && await api("page/kind", { query: verb }) === "pattern";
  const about = [subject, isPattern ? "the pattern" : verb ?? "any verb", object].filter(Boolean).join(" · ");
  const [drawn, numbers] = await division.rates(`Events per million words: ${about}`, Object.entries(STATUSES).map(([status, name]) =>
    ({ name, asked: { ...asked, status }, hrefOf: (value) => changed({ status, ...division.asked, part: JSON.stringify(value) }) })));
  return [drawn, numbers && h("details", {}, h("summary", {}, "The chart's numbers"), numbers)];
}

async function totals(asked, chosen) {
  const found = await Promise.all(Object.keys(STATUSES).map((status) => api("page/lines", { ...asked, status, top: 1 })));
  const tab = (status, name, total, colour) => h("a", { id: `status-${status}`, href: changed({ status }), "data-count": total, "aria-current": status === chosen && "true" },
    status && h("span", { class: `swatch color-${colour}` }), h("strong", {}, number(total)), ` ${name}`);
  return h("nav", { class: "tabs", "aria-label": "Did it happen?" },
    tab(undefined, "in all", found.reduce((sum, { total }) => sum + total, 0)),
    Object.entries(STATUSES).map(([status, name], at) => tab(status, name, found[at].total, at)));
}

async function listed(state, asked, { extent, overview }) {
  // The built-in senses are for English, as the built-in counts are.
  const hasSenses = Boolean(overview.builtin || overview.own_senses);
  const found = await api("page/events", { ...asked, senses: String(hasSenses), skip: (pageOf(state) - 1) * PAGE, top: PAGE });
  if (!found.total) return empty("This text has no such event.");
  const slot = (event, relation) => event.arguments.filter((each) => each.relation === relation).map((each) =>
    h("div", { title: [each.phrase, each.role_name].filter(Boolean).join("\n") }, each.text));
  const rows = found.events.map((event) => row([
    slot(event, "subject"),
    [event.verb, event.sense && h("div", {}, h("small", {}, event.sense, " "), sureness(event.confidence, overview))],
    slot(event, "object"),
    flags(event).some(Boolean) ? flags(event) : h("small", {}, STATUSES.stated),
    [h("p", { class: "sentence" }, marked(event.sentence, [[event.start, event.end]])), h("cite", {}, sourceName(event, extent))],
  ]));
  return h("section", { class: "card" },
    h("h2", {}, counted(found.total, "event"), h("span", { class: "saving" },
      hasSenses && csv("page/events", { ...asked, top: 0 }),
      csv("page/events", { ...asked, top: 0, senses: "false" }, "CSV without senses (quicker)"))),
    quiet("A modal event is promised, possible, required, wanted, supposed, asked about or commanded, and not denied."),
    paged(state, found.total, table(["Who", "Did what", "To whom or what", "Did it happen?", "Sentence"], rows, { class: "events" })));
}

/** What keeps a use of a verb from being a plain statement. */
export const flags = ({ negated, modality }) => [
  negated && h("span", { class: "flag denied" }, "denied"),
  modality && modality !== "asserted" && h("span", { class: "flag modal" }, modality),
];
