// Pasted text with its verbs marked. The text lives after the # of the URL, which browsers send to no server.

import { api, bar, empty, go, h, link, marked, request } from "./page.js";

const SAMPLE = "The airline serves dinner on the evening flight. She turned the offer down, and he served two years in prison.";
const percent = (share) => `${Math.round(share * 100)}%`;

export async function tag() {
  const text = new URLSearchParams(location.hash.slice(1)).get("text") ?? "";
  const url = (text) => `?view=tag#${new URLSearchParams({ text })}`;
  const box = h("textarea", { id: "text", rows: 5, maxlength: 50000, "aria-label": "Text to tag", placeholder: "Paste some text" }, text);
  const submit = (event) => {
    event.preventDefault();
    go(url(box.value));
  };
  return h("section", {},
    h("h1", {}, "Tag text"),
    h("form", { onsubmit: submit }, box,
      h("p", {}, h("button", { id: "tag", class: "primary" }, "Tag its verbs"), " ", h("a", { href: url(SAMPLE) }, "Try a sample"))),
    text && await api("tag", {}, { text }).then(
      (tags) => results(text, tags),
      (error) => h("p", { class: "error", role: "alert" }, error.message)));
}

function results(text, tags) {
  if (!tags.length) return empty("This text has no verb to tag.");
  const cards = tags.map(card);
  const mark = (words, [, , at]) => h("button", { class: "verb", title: tags[at].gloss, onclick: () => cards[at].focus() }, words);
  const save = async () => {
    const file = URL.createObjectURL(await (await request("tag", { format: "csv" }, { text })).blob());
    h("a", { href: file, download: "vsd-tags.csv" }).click();
    URL.revokeObjectURL(file);
  };
  return [
    h("div", { class: "card" },
      h("button", { class: "csv", onclick: save }, "CSV"),
      h("p", { class: "tagged" }, marked(text, tags.map((each, at) => [each.start, each.end, at]), mark))),
    h("div", { class: "cards" }, cards),
  ];
}

function card(tag) {
  const list = (title, items) => items.length > 0 && [h("h3", {}, title), h("ul", {}, items.map((item) => h("li", {}, item)))];
  return h("div", { class: "card sense", tabindex: -1 },
    h("h2", {}, link({ word: tag.lemma, pos: "verb" }, tag.lemma), " ", h("small", {}, tag.sense ?? "no sense")),
    h("p", {}, tag.gloss ?? tag.reason),
    tag.sense && [bar(tag.confidence), h("p", { class: "quiet" }, `${percent(tag.confidence)} confident, by ${tag.method}`)],
    list("Why", tag.evidence.slice(0, 5).map((each) => `${each.feature} (+${each.weight.toFixed(2)})`)),
    list("Runners-up", tag.alternatives.map((each) => `${each.gloss ?? each.sense} (${percent(each.confidence)})`)));
}
