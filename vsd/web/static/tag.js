// Pasted text with its verbs marked. The text lives after the # of the URL, which browsers send to no server.

import { bar, chips, counted, empty, h, marked, menu, number, percent, quiet, relationName, sentence } from "./page.js";
import { inventoryChoices } from "./senses.js";
import { api, saveButton } from "./server.js";
import { go, link, urlOf } from "./state.js";
import { later } from "./waiting.js";

const SAMPLE = "The airline serves dinner on the evening flight. She turned the offer down, and he served two years in prison.";
const LONGEST_TEXT = 50000;
// What was last in the box, and the text of the URL then. It is kept while the user looks at other views.
let draft = { typed: "" };

export function tag({ inventory, word }, { overview }) {
  const text = new URLSearchParams(location.hash.slice(1)).get("text") ?? "";
  const box = h("textarea", { id: "text", rows: 5, "aria-label": "Text to tag", "aria-describedby": "length", placeholder: "Paste some text" }, text && text !== draft.text ? text : draft.typed);
  const inventories = menu("Inventory", "inventory", inventoryChoices(overview), inventory, () => box.value && submit());
  const length = h("p", { id: "length", role: "status" });
  const button = h("button", { id: "tag", class: "primary" }, "Tag its verbs");
  const sample = h("button", { type: "button", onclick: () => submit(SAMPLE) }, "Try a sample");
  const submit = (typed = box.value) => {
    if (button.disabled) return;
    go(`${urlOf({ view: "tag", word, inventory: inventories.querySelector("select").value })}#${new URLSearchParams({ text: typed })}`);
  };
  const check = () => {
    const size = Array.from(box.value).length;
    draft = { typed: box.value, text: text || draft.text };
    sample.hidden = size > 0;
    button.disabled = size > LONGEST_TEXT;
    length.className = button.disabled ? "error" : "";
    length.textContent = button.disabled
      ? `This has ${counted(size, "character")}, and the page takes ${number(LONGEST_TEXT)}. Shorten it, or run: vsd tag --input FILE`
      : "";
  };
  box.addEventListener("input", check);
  check();
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  const body = { text, inventory };
  return [
    h("h1", {}, "Tag text"),
    h("form", { onsubmit }, box, length, h("div", { class: "controls" }, inventories, button, sample)),
    text && later("Tagging", api("tag", {}, body).then((tags) => results(body, tags))),
  ];
}

function results(body, tags) {
  if (!tags.length) return empty("This text has no verb to tag.");
  const cards = tags.map((each, at) => card(each, at, body.inventory));
  const mark = (words, [, , at]) =>
    h("button", { class: "verb", title: tags[at].gloss, onclick: () => cards[at].focus() }, words, h("sup", {}, at + 1));
  return [
    h("div", { class: "card" },
      saveButton("CSV", "vsd-tags.csv", () => ["tag", { format: "csv" }, body]),
      h("p", { class: "tagged" }, marked(body.text, tags.map((each, at) => [each.start, each.end, at]), mark))),
    h("div", { class: "cards" }, cards),
  ];
}

function card(tag, at, inventory) {
  const list = (title, items) => items.length > 0 && [h("h3", {}, title), h("ul", {}, items.map((item) => h("li", {}, item)))];
  return h("div", { class: "card sense", tabindex: -1 },
    h("h2", {}, `${at + 1}. `, link({ view: "senses", word: tag.lemma, inventory }, tag.lemma), " ", h("small", {}, tag.sense ?? "no sense")),
    sentence(tag.sentence),
    h("p", {}, h("strong", {}, tag.gloss ?? tag.reason ?? tag.sense)),
    tag.sense && [bar(tag.confidence), quiet(`${percent(tag.confidence)} confident`, tag.roleset && tag.roleset !== tag.sense && ` · ${tag.roleset}`)],
    tag.arguments.length > 0 && chips(tag.arguments.map((each) =>
      h("span", { class: "chip" }, h("small", {}, relationName(each.relation).replace(" …", "")), ` ${each.text}`))),
    list("Roles", Object.entries(tag.roles).map(([name, role]) => `${name}: ${role}`)),
    list("Runners-up", tag.alternatives.map((each) => `${each.gloss ?? each.sense} (${percent(each.confidence)})`)),
    list("Why", tag.evidence.slice(0, 5).map((each) => `${each.feature} (+${each.weight.toFixed(2)})`)));
}
