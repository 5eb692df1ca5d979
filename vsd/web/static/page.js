// What every view is built from. Text only ever enters the page as text nodes.

export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  fill(element, children);
  return element;
}

/** Replace an element's children. Lists are flattened, and what is null, false or empty is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

export const number = (value, digits = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);

export const relationName = (relation) => relation.replace(/^prep_(.*)/, "$1 …").replaceAll("_", " ");

export const quiet = (...children) => h("p", { class: "quiet" }, children);

export const empty = (...children) => h("p", { class: "empty" }, children);

export const chips = (...children) => h("p", { class: "chips" }, children);

export function bar(share, kind = "") {
  const filled = h("span", { class: kind });
  filled.style.width = `${Math.max(0, Math.min(1, share)) * 100}%`;
  return h("span", { class: "bar", "aria-hidden": "true" }, filled);
}

/** A table that is too wide for a phone scrolls by itself, so that no word has to break. */
export function table(headings, rows, attributes = {}) {
  const head = h("tr", {}, headings.map((heading) => (heading ? h("th", { scope: "col" }, heading) : h("td"))));
  const made = h("table", attributes, h("thead", {}, head), h("tbody", {}, rows));
  // With no link to tab to, the keyboard could not scroll it.
  return h("div", { class: "scrolls", tabindex: !made.querySelector("a") && 0 }, made);
}

export const row = (cells, attributes = {}) => h("tr", attributes, cells.map((cell) => h("td", {}, cell)));

export const card = (title, ...children) => h("section", { class: "card" }, h("h2", {}, title), children);

/** A labelled menu of choices, each a text or a [value, text]. By default a change sends its form. */
export function menu(label, name, choices, chosen = "", onchange = (_, { form }) => form.requestSubmit()) {
  const pairs = choices.map((each) => (Array.isArray(each) ? each : [each, each]));
  const options = pairs.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  const select = h("select", { id: name, name, onchange: () => onchange(select.value, select) }, options);
  return h("div", { class: "field" }, h("label", { for: name }, label), select);
}

export function textField(label, name, value, attributes = {}) {
  const input = h("input", { id: `field-${name}`, name, value, autocapitalize: "none", spellcheck: "false", ...attributes });
  return h("div", { class: "field" }, h("label", { for: input.id }, label), input);
}

/** A form that hands its values to `onsubmit`. */
export function form(onsubmit, ...children) {
  const submit = (event) => {
    event.preventDefault();
    onsubmit(Object.fromEntries(new FormData(event.target)));
  };
  return h("form", { class: "controls", onsubmit: submit }, children);
}

/** The text, with each [start, end, ...] span wrapped. The server counts code points, as Array.from does. */
export function marked(text, spans, wrap = (words) => h("mark", {}, words)) {
  const letters = Array.from(text);
  let position = 0;
  const pieces = spans.toSorted((a, b) => a[0] - b[0]).flatMap((span) => {
    if (span[0] < position) return [];
    const before = letters.slice(position, span[0]).join("");
    position = span[1];
    return [before, wrap(letters.slice(span[0], span[1]).join(""), span)];
  });
  return [...pieces, letters.slice(position).join("")];
}

/** A sentence whose word is marked like [[this]]. */
export const sentence = (text) =>
  h("p", { class: "sentence" }, text.split(/\[\[(.*?)\]\]/s).map((part, at) => (at % 2 ? h("mark", {}, part) : part)));

/** A file goes by its path from the folder that holds all the files. */
export const fileName = (file, extent) => (file.startsWith(extent.folder) ? file.slice(extent.folder.length) : file);

export const sourceName = ({ file, document }, extent) => [file !== "-" && fileName(file, extent), document].filter(Boolean).join(" · ");

export const quotation = (each, extent) => h("li", {}, sentence(each.sentence), h("cite", {}, sourceName(each, extent)));
