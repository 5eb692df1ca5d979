// Every hit of a phrase or a pattern, with the matches in one column.

import { chips, counted, empty, fill, form, h, menu, number, quiet, sourceName, textField } from "./page.js";
import { FORMS, isPattern, sought } from "./queries.js";
import { api, csv } from "./server.js";
import { change, link, viewOf } from "./state.js";
import { later } from "./waiting.js";

const LINES_A_PAGE = 50;
const MOST_IN_CSV = 1000;
const SENTENCES_AROUND = 2;
const SORTS = [["", "text order"], ["left", "the left"], ["match", "the match"], ["right", "the right"]];
const SAMPLES = [["", "all"], ...["50", "100", "250", "1000"].map((size) => [size, `${size} at random`])];
const EXAMPLES = ["in spite of", "un*able", '[lemma="take"] []{0,2} [word="off|over"]', '[verb="raise" & object="tax"]'];

export function concordance(state, context) {
  // A word that comes from another view is a lemma, so it stands for all its forms.
  const text = state.query ?? state.word;
  const forms = state.query ? state.forms : "all";
  const search = (values) => {
    const query = values.query.trim();
    const isSame = query === text;
    change({ ...values, query, sense: isSame && state.sense, word: isSame ? state.word : /^\p{L}+$/u.test(query) && query });
  };
  const submit = () => document.querySelector("#find").click();
  return [
    h("h1", {}, "Concordance"),
    form(search,
      h("div", { class: "wide" }, textField("A phrase or a pattern", "query", text, { required: true })),
      !isPattern(text ?? "") && !state.sense && menu("Words", "forms", FORMS, text && forms, submit),
      menu("Sort by", "sort", SORTS, state.sort, submit),
      menu("Lines", "sample", SAMPLES, state.sample, submit),
      h("button", { id: "find", class: "primary" }, "Find")),
    state.sense && chips("Only the sense", link({ ...viewOf(state), sense: undefined }, `${state.sense} ×`, { class: "chip", "aria-label": `Remove the sense ${state.sense}` })),
    text
      ? later(state.sense ? "Tagging the hits" : "Searching", results(state, state.sense ? text : sought(text, forms), context))
      : [
        quiet("In a phrase, * stands for any letters. A pattern is in CQL, with a pair of square brackets for each word."),
        chips("Try", EXAMPLES.map((query) => link({ view: "concordance", query }, query, { class: "chip" }))),
      ],
  ];
}

async function results(state, query, { scope, extent }) {
  const { sort, sample, seed, sense, inventory } = state;
  const asked = { query, sort, sample, seed, sense, inventory: sense && inventory, ...scope };
  const page = Math.max(Number(state.page) || 1, 1);
  const skip = (page - 1) * LINES_A_PAGE;
  const found = await api("find", { ...asked, skip, top: LINES_A_PAGE });
  if (!found.total && sense) return empty(`None of the ${found.sampled ? `${number(found.sampled)} hits that were tagged` : "hits"} has this sense.`);
  if (!found.total) return empty("Nothing matches. A phrase is of word forms in any case; in a pattern, case matters unless a value has %c.");
  const listed = Math.min(found.total, Number(sample) || Infinity);
  const isWhole = !found.unsearched.length;
  const view = viewOf(state);
  const pages = Math.ceil(listed / LINES_A_PAGE);
  const pager = (place) => pages > 1 && h("nav", { class: "pager", "aria-label": `Pages, ${place}` },
    page > 1 && link({ ...view, page: Math.min(page - 1, pages) }, "← Previous", { id: `previous-${place}` }),
    h("span", { class: "quiet" }, `Page ${number(page)} of ${number(pages)}`),
    page < pages && link({ ...view, page: page + 1 }, "Next →", { id: `next-${place}` }));
  const lines = found.hits.map((hit, at) => line(hit, extent, () => api("find", { ...asked, skip: skip + at, top: 1, context: SENTENCES_AROUND })));
  return h("section", { class: "card" },
    h("h2", {},
      counted(found.total, "hit"), " ",
      h("small", {},
        found.sampled ? `among ${number(found.sampled)} that were chosen at random and tagged` : isWhole && `${number(1e6 * found.total / extent.words, 1)} per million words`,
        listed < found.total && [" · ", link({ ...view, seed: Number(seed ?? 0) + 1 }, "Another sample", { id: "resample" })],
        isWhole && !sense && extent.fields.length > 0 && [" · ", link({ view: "charts", word: state.word, query }, "Chart it")]),
      isWhole && csv("find", { ...asked, top: MOST_IN_CSV }, listed > MOST_IN_CSV ? `CSV of the first ${number(MOST_IN_CSV)}` : "CSV")),
    !isWhole && quiet(`This leaves out ${counted(found.unsearched.length, "file")} with no stored text.`),
    pager("top"),
    h("ol", { class: "lines" }, lines),
    pager("bottom"));
}

/** A line opens to show its source, its metadata and the sentences around it. */
function line(hit, extent, findAround) {
  const more = h("div", { class: "around" });
  const fields = [["corpus", hit.corpus], ["source", sourceName(hit, extent)], ...Object.entries(hit.metadata)];
  const around = ({ hits: [wider] }) => h("p", { class: "sentence" }, wider.left, h("mark", {}, wider.match), wider.right);
  const open = () => more.hasChildNodes() || fill(more,
    later("Reading around it", findAround().then(around)),
    h("dl", {}, fields.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, [value].flat().join(", "))))));
  return h("li", {}, h("details", { ontoggle: open },
    h("summary", {},
      h("cite", { title: sourceName(hit, extent) }, h("span", {}, sourceName(hit, extent))),
      h("span", { class: "left" }, h("span", {}, hit.left)),
      h("span", { class: "rest" }, h("mark", {}, hit.match), hit.right)),
    more));
}
