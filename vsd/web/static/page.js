// What every view is built from. Text only ever enters the page as text nodes.

export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

/** A query string. Empty values are left out, and a list repeats its name. */
export function query(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  return "?" + new URLSearchParams(pairs.filter(([, value]) => value));
}

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export async function request(route, values = {}, body) {
  const sent = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${route}${query(values)}`, sent).catch(() => {
    throw new Refusal("The server does not answer. Is vsd serve still running?", 0);
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({ detail: `The server failed (${response.status}).` }));
  throw new Refusal(answer.detail, response.status);
}

export const api = async (...given) => (await request(...given)).json();

export function go(url) {
  history.pushState(null, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}

export const number = (value, digits = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });

export const link = (state, text, attributes = {}) => h("a", { href: query(state), ...attributes }, text);

export const csv = (route, values) =>
  h("a", { class: "csv", href: `api/${route}${query({ ...values, format: "csv" })}`, download: true }, "CSV");

export const empty = (message) => h("p", { class: "empty" }, message);

export const relationName = (relation) => relation.replace(/^prep_(.*)/, "$1 …").replace("_", " ");

export function bar(share, kind = "") {
  const filled = h("span", { class: kind });
  filled.style.width = `${Math.max(0, Math.min(1, share)) * 100}%`;
  return h("span", { class: "bar", "aria-hidden": "true" }, filled);
}

export function table(headings, rows) {
  const head = h("tr", {}, headings.map((heading) => h("th", { scope: "col" }, heading)));
  return h("table", {}, h("thead", {}, head), h("tbody", {}, rows));
}

export const row = (cells, attributes = {}) => h("tr", attributes, cells.map((cell) => h("td", {}, cell)));

/** A labelled menu of [value, text] choices. */
export function menu(label, name, choices, chosen, onchange) {
  const options = choices.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("label", {}, label, h("select", { id: name, name, onchange: (event) => onchange?.(event.target.value) }, options));
}

export const RANKS = [["logdice", "logDice"], ["frequency", "frequency"], ["mi", "mutual information"], ["lmi", "LMI"]];

export function corpusChoices(overview) {
  const names = [...overview.corpora.map((each) => each.corpus), overview.builtin].filter(Boolean);
  return names.map((name) => [name, name]);
}

/** The choices, after what answers when none is made. */
export const corpusChoicesOrAll = (overview) =>
  overview.corpora.length ? [["", "all of yours"], ...corpusChoices(overview)] : [["", overview.builtin ?? "none"]];

/** The text, with each [start, end, ...] span wrapped. The server counts code points, as Array.from does. */
export function marked(text, spans, wrap) {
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
