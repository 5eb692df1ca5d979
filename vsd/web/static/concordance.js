// Every hit of a phrase or a pattern, or every line behind a number, with the matches in one column.

import { PAGE, pageOf, paged, removal, sureness } from "./controls.js";
import { chips, counted, empty, form, h, menu, number, quiet, sourceName, textField } from "./page.js";
import { api, csv } from "./server.js";
import { change, changed, link, parsed } from "./state.js";
import { later } from "./waiting.js";

const FORMS = [["all", "in all forms"], ["typed", "as typed"]];
const SORTS = [["", "text order"], ["left", "the left"], ["match", "the match"], ["right", "the right"]];
const SAMPLES = [["", "all"], ...["50", "100", "250", "1000"].map((size) => [size, `${size} at random`])];
const EXAMPLES = ["in spite of", "un*able", '[lemma="take"] []{0,2} [word="off|over"]', '[verb="raise" & object="tax"]'];

/** What was searched for. A word that comes from another view is a lemma, so it stands for all its forms. */
export function queryOf({ query, word, forms = query ? "typed" : "all" }) {
  return { query: query ?? word, all_forms: forms === "all" };
}

/** What the server is asked of a count. The rest is for people. */
export const askedOf = ({ about, word, ...asked }) => asked;

/** The form of a view of a query's hits, or of the lines behind a count. */
export function queryForm(state, button, ...controls) {
  const { query: text, all_forms: isAllForms } = queryOf(state);
  const count = parsed(state.count);
  const search = (values) => {
    const query = values.query.trim();
    change({ ...values, query, ...(query !== text && { word: undefined, pos: undefined, count: undefined }) });
  };
  return [
    form(search,
      h("div", { class: "wide" }, textField("A phrase or a pattern", "query", text, { required: true })),
      count ? h("input", { type: "hidden", name: "forms", value: "all" }) : menu("A phrase's words", "forms", FORMS, isAllForms ? "all" : "typed"),
      controls,
      h("button", { id: "find", class: "primary" }, button)),
    count && chips("Only", removal(count.about, changed({ count: undefined }))),
    !text && [
      quiet("In a phrase, * stands for any letters. A pattern is in CQL, with a pair of square brackets for each word."),
      chips("Try", EXAMPLES.map((query) => link({ view: state.view, query }, query, { class: "chip" }))),
    ],
  ];
}

export function concordance(state, context) {
  const count = parsed(state.count);
  return [
    h("h1", {}, "Concordance"),
    queryForm(state, "Find", menu("Sort by", "sort", SORTS, state.sort), menu("Lines", "sample", SAMPLES, state.sample)),
    (count || state.word) && later(count?.kind === "uses" ? "Tagging the uses" : "Searching", lines(state, context).then((found) =>
      found ?? empty(count ? "This text has no such line." : "Nothing matches. A phrase is of words in any case; in a pattern, case matters unless a value has %c."))),
  ];
}

/** A card of the state's lines, or nothing if there are none. */
export async function lines(state, { scope, extent, overview }) {
  const { sort, sample, seed, inventory } = state;
  const count = parsed(state.count);
  const asked = { ...(count ? askedOf(count) : queryOf(state)), inventory, sort, sample, seed, ...scope };
  const found = await api("page/lines", { ...asked, skip: (pageOf(state) - 1) * PAGE, top: PAGE });
  if (!found.total && !found.sampled) return undefined;
  const listed = Math.min(found.total, Number(sample) || Infinity);
  const isWhole = !found.unsearched.length;
  const remark = (text, values, id) => [" · ", h("a", { href: changed(values), id }, text)];
  const confidence = (hit) => count?.sense && hit.confidence !== null && sureness(hit.confidence, overview);
  return h("section", { class: "card" },
    h("h2", {},
      counted(found.total, "hit"), " ",
      h("small", {},
        found.sampled
          ? [`among ${number(found.sampled)} uses taken at random`, remark("Tag them all", { count: JSON.stringify({ ...count, tagged: 0 }) })]
          : isWhole && `${number(1e6 * found.total / found.words, 1)} per million words`,
        listed < found.total && remark("Another sample", { seed: Number(seed ?? 0) + 1 }, "resample"),
        count && count.kind !== "uses" && !count.part && extent.fields.length > 0 && remark("Chart these", { view: "charts" })),
      isWhole && csv("page/lines", { ...asked, top: 0 })),
    !isWhole && quiet(`This leaves out ${counted(found.unsearched.length, "file")} with no stored text.`),
    paged(state, listed, h("ol", { class: "lines" }, found.hits.map((hit, at) => line(hit, found.around[at], confidence(hit), extent)))));
}

/** A line opens to show its source, its metadata and the sentences around it. */
function line(hit, wider, confidence, extent) {
  const fields = [["corpus", hit.corpus], ["source", sourceName(hit, extent)], ...Object.entries(hit.metadata)];
  return h("li", {}, h("details", {},
    h("summary", {},
      h("cite", { title: sourceName(hit, extent) }, h("span", {}, sourceName(hit, extent))),
      h("span", { class: "left" }, h("span", {}, hit.left)),
      h("span", { class: "rest" }, h("mark", {}, hit.match), hit.right),
      confidence),
    h("div", { class: "around" },
      h("p", { class: "sentence" }, wider.left, h("mark", {}, wider.match), wider.right),
      h("dl", {}, fields.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, [value].flat().join(", "))))))));
}
