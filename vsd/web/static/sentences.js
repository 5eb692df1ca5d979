// The panel of sentences behind a count. The URL's `show` holds what the route `examples` is asked.

import { linesUrl } from "./controls.js";
import { chips, counted, empty, fill, h, marked, number, quiet, relationName, sourceName } from "./page.js";
import { asked } from "./scope.js";
import { api, csv } from "./server.js";
import { currentState, go, parsed, query } from "./state.js";
import { failure, later } from "./waiting.js";

const FIRST_SHOWN = 10;
const MOST_SHOWN = 1000;
const panel = document.querySelector("#sentences");
let opener;

/** Any text that opens its sentences. What is `wanted` may have a `side`, which is a scope of its own. */
export function sentencesLink(wanted, text, attributes = {}) {
  const show = JSON.stringify(wanted);
  return h("a", { href: query({ ...currentState(), show }), "data-show": show, ...attributes }, text);
}

export const recordsLink = (wanted, count, about) =>
  (count ? sentencesLink(wanted, number(count), { class: "count", "data-count": count, "aria-label": `${counted(count, "record")} with ${about}` }) : "0");

const close = () => go(query({ ...currentState(), show: undefined }));

/** The URL says which row is open, so it is the right one after Back or a reload too. */
export function markChosen() {
  const { show } = currentState();
  const chosen = [...document.querySelectorAll("[data-show]")].find((each) => each.dataset.show === show);
  document.querySelector(".chosen")?.classList.remove("chosen");
  (chosen?.closest("tr") ?? chosen)?.classList.add("chosen");
  opener = chosen ?? opener;
}

export function showSentences(context) {
  const wasOpen = !panel.hidden;
  const wanted = context?.extent && parsed(currentState().show);
  panel.hidden = !wanted;
  markChosen();
  if (!wanted) {
    const hadFocus = panel.contains(document.activeElement) || document.activeElement === document.body;
    fill(panel);
    if (wasOpen && hadFocus) (opener?.isConnected ? opener : document.querySelector("main")).focus({ preventScroll: true });
    return;
  }
  const relation = wanted.relation && relationName(wanted.relation.replace(/^\w+?_prep_/, "prep_")).replace(" …", "");
  const title = [wanted.verb, relation, wanted.noun].filter(Boolean).join(" · ");
  fill(panel,
    h("h2", {}, title, h("button", { class: "download", onclick: close }, "Close")),
    later("Finding sentences", sentences(wanted, title, context)));
  if (opener?.isConnected) panel.focus({ preventScroll: true });
}

async function sentences({ verb, noun, relation, side, exact = true }, title, { scope, extent, overview }) {
  const values = { verb, noun, relation: relation ?? "all", exact, pos: !noun && "verb", ...(side ? asked(side, overview) : scope) };
  const list = h("ol", { class: "sentences" });
  const status = h("span");
  const more = h("button", { class: "chip", onclick: () => showMore().catch((error) => more.replaceWith(failure(error))) }, "Show more");
  const show = async (top) => {
    const found = await api("examples", { ...values, top });
    const shown = found.sentences.length;
    fill(list, found.sentences.map((each) => h("li", { tabindex: -1 },
      h("p", { class: "sentence" }, marked(each.text, [each.verb_span, each.noun_span])),
      h("cite", {}, sourceName(each, extent)))));
    more.hidden = shown < top || shown >= Math.min(found.total, MOST_SHOWN);
    status.textContent = shown < Math.min(top, found.total)
      ? `${counted(found.total, "record")}, in these ${counted(shown, "use")}`
      : `${number(shown)} of ${counted(found.total, "record")}, good sentences first`;
    return found;
  };
  const showMore = async () => {
    const shown = list.children.length;
    const { scrollTop } = panel;
    await show(Math.min(5 * shown, MOST_SHOWN));
    (list.children[shown] ?? panel).focus({ preventScroll: true });
    panel.scrollTop = scrollTop;
  };
  const { total, sentences: [first] } = await show(FIRST_SHOWN);
  if (!first) return empty(total ? "Built-in and imported counts have no sentences." : "There is no such sentence.");
  const isRecord = first.verb === verb && first.noun === noun && /^(object|subject|indirect_object|prep_.*)$/.test(relation);
  const count = { kind: "item", of: "records", query: `${verb} ${relation} ${noun}`, word: verb, about: title };
  return [
    quiet(status, csv("examples", { ...values, top: 0 })),
    list,
    chips(more, isRecord && extent.has_text && h("a", { class: "chip", href: linesUrl(count, side), "data-count": total }, "Open in the concordance")),
  ];
}

// What has its own use for the key, such as the list of completions, prevents this.
document.addEventListener("keydown", (event) => event.key === "Escape" && !panel.hidden && !event.defaultPrevented && close());
