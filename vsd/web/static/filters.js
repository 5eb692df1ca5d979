// Choosing documents from their fields' own values and ranges. A prefix marks a comparison's other side.

import { fileName, h, menu, number, quiet, textField } from "./page.js";
import { api } from "./server.js";
import { later } from "./waiting.js";
import { filtersOf } from "./where.js";

const VALUES_WITHOUT_SEARCH = 12;

/** The part of a form that holds the filters on some corpora. */
export function filterForm(state, prefix, corpus) {
  const chosen = new Set(filtersOf(state, prefix).map(([, field]) => field));
  // Until the choices have come, the filters stay as they were.
  const kept = h("div", {}, filtersOf(state, prefix).flatMap(([name, , , value]) =>
    [value].flat().map((each) => h("input", { type: "hidden", name, value: each }))));
  const draw = async (extent) => {
    const fieldset = (field) => (field.kind === "text" ? values : range)(field, state, prefix, corpus, extent);
    const shown = h("div", {}, await Promise.all(extent.fields.filter((field) => chosen.has(field.name)).map(fieldset)));
    const add = (name) => {
      if (name && !chosen.has(name)) shown.append(later("Reading its values", fieldset(extent.fields.find((it) => it.name === name))));
      chosen.add(name);
    };
    kept.remove();
    if (!extent.fields.length) return quiet("This text has no fields to choose documents by.");
    const fields = menu("Narrow by", `${prefix}narrow`, [["", "choose a field"], ...extent.fields.map((it) => it.name)], "", add);
    fields.querySelector("select").removeAttribute("name");
    return [h("div", { class: "controls" }, fields), shown];
  };
  const typed = textField("A filter of your own (optional)", `${prefix}where`, state[`${prefix}where`], { placeholder: "text:tariff" });
  return [kept, later("Reading the fields", api("scope", { corpus }).then(draw)), h("div", { class: "controls" }, h("div", { class: "wide" }, typed))];
}

async function range(field, state, prefix) {
  const end = (sign, label, limit) => {
    const name = `${prefix}${sign}.${field.name}`;
    const kind = field.kind === "number" ? { type: "number", step: "any" } : { pattern: "\\d{4}(-\\d\\d){0,2}", title: "Like 1990, 1990-03 or 1990-03-08" };
    return textField(label, name, state[name], { placeholder: limit, ...kind });
  };
  return h("fieldset", {},
    h("legend", {}, field.name),
    h("div", { class: "controls" }, end("from", "From", field.lowest), end("to", "To", field.highest)));
}

async function values(field, state, prefix, corpus, extent) {
  const name = `${prefix}in.${field.name}`;
  const listed = await api("values", { field: field.name, corpus });
  // A filter knows a file by the end of its path, which keeps a choice of many files short.
  const above = { folder: extent.folder.replace(/[^\\/]+[\\/]$/, "") };
  const short = (value) => (field.name === "file" ? fileName(value, above).replaceAll("\\", "/") : String(value));
  const boxes = listed.map(({ value, words }) => h("label", {},
    h("input", { type: "checkbox", name, value: short(value), checked: state[name]?.includes(short(value)) }),
    ` ${field.name === "file" ? fileName(value, extent) : value} `, h("small", {}, number(words))));
  const narrow = (event) => {
    for (const box of boxes) box.hidden = !box.textContent.toLowerCase().includes(event.target.value.toLowerCase());
    stopAt(boxes.find((box) => !box.hidden));
  };
  // Tab stops at only one of the values, and the arrow keys move among them.
  const stopAt = (chosen) => boxes.forEach((box) => (box.control.tabIndex = box === chosen ? 0 : -1));
  const move = (event) => {
    const shown = boxes.filter((box) => !box.hidden);
    const at = shown.indexOf(event.target.parentElement);
    const to = { ArrowDown: at + 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowLeft: at - 1, Home: 0, End: shown.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    shown[to]?.control.focus();
  };
  stopAt(boxes.find((box) => box.control.checked) ?? boxes[0]);
  return h("fieldset", {},
    h("legend", {}, field.name, " ", h("small", {}, "(the arrow keys move among these)")),
    boxes.length > VALUES_WITHOUT_SEARCH && h("input", { type: "search", placeholder: "Find a value", "aria-label": `Find a ${field.name}`, oninput: narrow }),
    h("div", { class: "choices", onkeydown: move, onfocusin: ({ target }) => stopAt(target.parentElement) }, boxes),
    listed.length < field.distinct && quiet(`These are the largest ${number(listed.length)} of ${number(field.distinct)}.`));
}
