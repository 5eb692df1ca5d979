// Pasted text with its words marked. The text stays in this tab's own storage, and so out of the browser's history.

import { PARTS_OF_SPEECH, choice, inventoryMenu, sureness } from "./controls.js";
import { flags } from "./events.js";
import { bar, chips, counted, empty, h, marked, number, percent, quiet, relationName, sentence } from "./page.js";
import { api, saveButton } from "./server.js";
import { change, link } from "./state.js";
import { later } from "./waiting.js";

const SAMPLE = "The airline serves dinner on the evening flight. She turned the offer down, and he did not serve two years in prison.";
// What is in the box, and what was last sent to be tagged.
const TYPED = "vsd typed text";
const TAGGED = "vsd tagged text";
const PARTS = [...PARTS_OF_SPEECH.map((pos) => [pos, `${pos}s`]), ["all", "all words"]];

/** A bookmark from release 2.0 has its text after the #. */
export function takeTextFromAddress() {
  const text = new URLSearchParams(location.hash.slice(1)).get("text");
  if (text) [TYPED, TAGGED].forEach((key) => sessionStorage.setItem(key, text));
}

export function tag({ inventory, parts }, { overview }) {
  const text = sessionStorage.getItem(TAGGED);
  // Some browsers check spelling by sending the text away.
  const box = h("textarea", { id: "text", rows: 5, spellcheck: "false", "aria-label": "Text to tag", "aria-describedby": "length", placeholder: "Paste some text" },
    sessionStorage.getItem(TYPED));
  const length = h("p", { id: "length", role: "status" });
  const button = h("button", { id: "tag", class: "primary" }, "Tag it");
  const sample = h("button", { onclick: () => (box.value = SAMPLE) }, "Try a sample");
  const check = () => {
    const size = Array.from(box.value).length;
    sample.hidden = size > 0;
    button.disabled = size > overview.longest_text;
    length.className = button.disabled ? "error" : "";
    length.textContent = button.disabled
      ? `This has ${counted(size, "character")}, and the page takes ${number(overview.longest_text)}. Shorten it, or run: vsd tag --input FILE`
      : "";
    sessionStorage.setItem(TYPED, box.value);
  };
  box.addEventListener("input", check);
  check();
  const onsubmit = (event) => {
    event.preventDefault();
    check();
    sessionStorage.setItem(TAGGED, box.value);
    change({});
  };
  const body = { text, inventory, pos: parts };
  return [
    h("h1", {}, "Tag text"),
    h("form", { onsubmit }, box, length,
      h("div", { class: "controls" }, choice("Words to tag", "parts", PARTS, parts), inventoryMenu(inventory, overview), button, sample)),
    text && later("Tagging", api("tag", {}, body).then((tags) => results(body, tags, overview))),
  ];
}

function results(body, tags, overview) {
  if (!tags.length) return empty("This text has no such word to tag.");
  const marks = [];
  const cards = tags.map((each, at) => card(each, at, overview, () => marks[at]?.focus()));
  const mark = (words, [, , at]) => {
    const isDoubtful = !(tags[at].confidence >= overview.sure);
    marks[at] = h("button", { class: `word${isDoubtful ? " unsure" : ""}`, title: tags[at].gloss, onclick: () => cards[at].focus() },
      words, h("sup", {}, at + 1, isDoubtful && "?"));
    return marks[at];
  };
  return [
    h("div", { class: "card" },
      saveButton("CSV", "vsd-tags.csv", () => ["tag", { format: "csv" }, body]),
      h("p", { class: "tagged" }, marked(body.text, tags.map((each, at) => [each.start, each.end, at]), mark)),
      quiet("Click a word for its card. A question mark means that its sense is doubtful.")),
    h("div", { class: "cards" }, cards),
  ];
}

function card(tag, at, overview, showInText) {
  const list = (title, items) => items.length > 0 && [h("h3", {}, title), h("ul", {}, items.map((item) => h("li", {}, item)))];
  return h("div", { class: "card sense", tabindex: -1 },
    h("h2", {},
      h("button", { class: "download", onclick: showInText }, "Show in the text"),
      `${at + 1}. `, link({ view: "senses", word: tag.lemma, pos: tag.pos }, tag.lemma), " ", h("small", {}, tag.pos), " ", flags(tag)),
    sentence(tag.sentence),
    h("p", {}, h("strong", {}, tag.gloss ?? tag.reason ?? tag.sense)),
    tag.sense && [bar(tag.confidence), quiet("Confidence ", sureness(tag.confidence, overview), ` · ${tag.sense}`, tag.roleset && tag.roleset !== tag.sense && ` · ${tag.roleset}`)],
    tag.arguments.length > 0 && chips(tag.arguments.map((each) =>
      h("span", { class: "chip", title: each.role_name }, h("small", {}, relationName(each.relation).replace(" …", "")), ` ${each.text}`))),
    list("Roles", Object.entries(tag.roles).map(([name, role]) => `${name}: ${role}`)),
    list("Runners-up", tag.alternatives.map((each) => `${each.gloss ?? each.sense} (${percent(each.confidence)})`)),
    list("Why", tag.evidence.slice(0, 5).map((each) => `${each.feature} (+${each.weight.toFixed(2)})`)));
}
