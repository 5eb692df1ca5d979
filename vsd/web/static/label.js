// Labelling a verb's sentences with the user's own senses, one key press each.

import { askForWord } from "./home.js";
import { Labels, isUsable, placeOf, renameSense, startedVerbs } from "./labels.js";
import { card, chips, counted, empty, fill, form, h, number, quiet, sentence, sourceName, textField } from "./page.js";
import { api, saveButton } from "./server.js";
import { link, replace } from "./state.js";
import { failure } from "./waiting.js";

const MOST_SENSES = 9;
const SUGGESTED_AT_ONCE = 8;
// More are asked for while this many are still waiting, so that the user never does.
const LEAST_WAITING = 3;
const LEAST_TO_EVALUATE = 10;
let current;

export function label({ word }, { scope, extent }) {
  current = undefined;
  if (!word) {
    const started = startedVerbs().map((verb) => link({ view: "label", word: verb }, verb, { class: "chip" }));
    return [
      askForWord("Label", { view: "label" }, "Search for a verb to teach it your own senses. About forty sentences make a first model.", extent.verbs),
      started.length > 0 && chips("Go on with", started),
    ];
  }
  current = new Desk(new Labels(word), scope, extent);
  return [h("h1", {}, word, " ", h("small", {}, "your own senses")), current.element];
}

class Desk {
  waiting = [];
  notice = h("p", { class: "quiet", role: "status" });
  parts = Object.fromEntries(["question", "senses", "estimate", "history"].map((name) => [name, h("div", { id: name })]));

  constructor(labels, scope, extent) {
    Object.assign(this, { labels, scope, extent });
    this.parts.question.setAttribute("aria-live", "polite");
    const name = labels.verb.replaceAll(" ", "-");
    const post = (route) => () => [route, {}, { rows: labels.labelled }];
    this.element = h("div", { class: "desk" },
      h("div", {},
        card("Which sense is this?", this.parts.question, this.parts.senses, form((values) => this.addSense(values.sense),
          textField("Name a new sense", "sense", "", { maxlength: 200, autocomplete: "off", required: true }), h("button", {}, "Add")), this.notice),
        this.parts.history),
      card("Your model", this.parts.estimate, chips(
        saveButton("Download the rows", `${name}.csv`, post("rows"), "chip"),
        saveButton("Download the model", `${name}.vsd`, post("train"), "chip"),
        h("button", { class: "chip", onclick: () => this.startAgain() }, "Start again")),
      quiet("Your labels are kept in this browser. To use the model, run ", h("code", {}, `vsd tag --model ${name}.vsd`), ".")));
    this.draw();
    this.suggest();
    this.evaluate();
  }

  addSense(typed) {
    const name = typed.trim();
    if (!this.accepts(name)) return;
    this.labels.edit(({ senses }) => placeOf(name, senses) >= 0 || senses.push(name));
    this.element.querySelector("#field-sense").value = "";
    this.draw();
    // The number keys would otherwise type into the field.
    this.element.querySelector(`#sense-${placeOf(name, this.labels.all.senses)}`)?.focus();
  }

  rename(place) {
    const name = prompt("The sense's new name", this.labels.all.senses[place])?.trim();
    if (name && this.accepts(name)) this.changed((all) => renameSense(all, place, name));
  }

  accepts(name) {
    this.notice.textContent = isUsable(name) ? "" : `“${name}” would be read as no sense, or as a list. Choose another name.`;
    return isUsable(name);
  }

  answer(sense) {
    if (!this.waiting.length || (sense ?? -1) >= this.labels.all.senses.length) return;
    this.changed(({ rows }) => rows.push({ ...this.waiting.shift(), sense }));
  }

  undo() {
    this.changed(({ rows }) => rows.length && this.waiting.unshift(rows.pop()));
  }

  startAgain() {
    if (!confirm(`Delete your ${counted(this.labels.labelled.length, "label")} for “${this.labels.verb}”?`)) return;
    this.labels.forget();
    this.problem = undefined;
    this.draw();
    this.suggest();
    this.evaluate();
  }

  changed(change) {
    this.labels.edit(change);
    this.draw();
    this.suggest();
    this.evaluate();
  }

  async suggest() {
    if (this.isSuggesting || this.waiting.length > LEAST_WAITING || this.problem?.status === 404) return;
    this.isSuggesting = true;
    const labelled = [...this.labels.rows, ...this.waiting.map(({ text, lemma }) => ({ text, lemma }))];
    try {
      const found = await api("suggest", {}, { verb: this.labels.verb, pos: "verb", labelled, top: SUGGESTED_AT_ONCE, ...this.scope });
      // Labels are kept under the lemma, so "raised" leads to those of "raise".
      if (!labelled.length && found[0].lemma !== this.labels.verb) return replace({ word: found[0].lemma });
      this.waiting.push(...found);
      this.problem = undefined;
    } catch (error) {
      this.problem = error;
    }
    this.isSuggesting = false;
    this.drawQuestion();
  }

  /** One request at a time. Labels that come meanwhile are taken in by the next. */
  async evaluate() {
    if (this.isEvaluating) return;
    const rows = this.labels.labelled;
    const count = h("p", {}, counted(rows.length, "label"));
    if (rows.length < LEAST_TO_EVALUATE || new Set(rows.map((row) => row.sense)).size < 2) {
      fill(this.parts.estimate, count, quiet(`An estimate of its accuracy needs ${LEAST_TO_EVALUATE} labels and two senses.`));
      return;
    }
    this.isEvaluating = true;
    this.parts.estimate.append(h("p", { class: "waiting", role: "status" }, "Estimating…"));
    fill(this.parts.estimate, await api("evaluate", {}, { rows }).then(estimate, failure));
    this.isEvaluating = false;
    if (JSON.stringify(rows) !== JSON.stringify(this.labels.labelled)) this.evaluate();
  }

  drawQuestion() {
    const [next] = this.waiting;
    const isDone = this.problem?.status === 404 && this.labels.rows.length > 0;
    fill(this.parts.question, next
      ? [sentence(next.text), h("cite", {}, sourceName(next, this.extent))]
      : isDone ? empty("No sentence is left to label in this text.")
        : this.problem ? failure(this.problem) : h("p", { class: "waiting" }, "Choosing the sentences that teach most…"));
  }

  draw() {
    const { senses, rows } = this.labels.all;
    const focused = document.activeElement.id;
    const key = (id, sign, text, onclick) => h("button", { id, onclick, "aria-keyshortcuts": sign }, h("kbd", { "aria-hidden": "true" }, sign), text);
    this.drawQuestion();
    fill(this.parts.senses,
      !senses.length && quiet("Name a sense below whenever a sentence needs a new one."),
      h("ul", { class: "keys" }, senses.map((name, place) => h("li", {},
        key(`sense-${place}`, place + 1, name, () => this.answer(place)),
        h("small", {}, number(rows.filter((row) => row.sense === place).length)),
        h("button", { id: `rename-${place}`, class: "download", "aria-label": `Rename ${name}`, onclick: () => this.rename(place) }, "Rename")))),
      chips(key("skip-row", "S", "Skip", () => this.answer(null)), key("undo", "U", "Undo", () => this.undo())));
    this.element.querySelector("form").hidden = senses.length === MOST_SENSES;
    const corrector = (row, at) => h("select", {
      id: `row-${at}`,
      "aria-label": `The sense of sentence ${at + 1}`,
      onchange: ({ target }) => this.changed((all) => (all.rows[at].sense = target.selectedIndex ? target.selectedIndex - 1 : null)),
    }, ["skipped", ...senses].map((name, place) => h("option", { selected: place - 1 === (row.sense ?? -1) }, name)));
    fill(this.parts.history, rows.length > 0 && card("Labelled so far",
      h("ol", { class: "sentences history" }, rows.map((row, at) => h("li", {}, corrector(row, at), sentence(row.text))).toReversed())));
    if (focused) this.element.querySelector(`#${CSS.escape(focused)}`)?.focus();
  }
}

const estimate = ({ instances, accuracy, interval, baseline }) => [
  h("p", {}, h("strong", { class: "figure" }, `${number(accuracy)}%`), ` right, on ${counted(instances, "label")}`),
  quiet(`It is likely between ${interval.map((end) => `${number(end)}%`).join(" and ")}; always giving the commonest sense gets ${number(baseline)}%. `,
    "The suggested sentences are the hard ones, so ordinary text usually does better."),
];

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, textarea, select");
  if (!current?.element.isConnected || isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const key = event.key.toLowerCase();
  if (/^[1-9]$/.test(key)) current.answer(key - 1);
  else if (key === "s") current.answer(null);
  else if (key === "u") current.undo();
});
