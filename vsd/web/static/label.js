// Labelling a word's sentences with the user's own senses, one key press each.

import { posMenu } from "./controls.js";
import { askForWord } from "./home.js";
import { Labels, addSense, renameSense, startedWords } from "./labels.js";
import { card, chips, counted, empty, fill, form, h, number, quiet, sentence, sourceName, textField } from "./page.js";
import { api, saveButton } from "./server.js";
import { link } from "./state.js";
import { failure, later } from "./waiting.js";

const SENSES_WITH_KEYS = 9;
const SUGGESTED_AT_ONCE = 8;
// More are asked for while this many are still waiting, so that the user never does.
const LEAST_WAITING = 3;
const LEAST_TO_EVALUATE = 10;
const HISTORY_SHOWN = 100;
const DOUBLE_CLICK_MILLISECONDS = 300;
let current;

export function label(state, { scope, extent }) {
  const { word, pos } = state;
  if (!word) {
    const started = startedWords().map(({ lemma, pos }) => link({ view: "label", word: lemma, pos }, [lemma, " ", h("small", {}, pos)], { class: "chip" }));
    return [
      askForWord("Label", state, "Search for a word to teach it your own senses. About forty sentences make a first model.", extent.verbs),
      started.length > 0 && chips("Go on with", started),
    ];
  }
  const title = h("h1", {}, word);
  // Labels are kept under the lemma, so nothing can be named until it is known. Those that exist open whatever the text has.
  const started = startedWords().find((each) => each.lemma === word && each.pos === (pos ?? each.pos));
  const open = (meant) => {
    title.replaceChildren(meant.lemma, " ", h("small", {}, `your own senses of the ${meant.pos}`));
    current = new Desk(new Labels(meant), scope, extent);
    return current.element;
  };
  return [title, h("div", { class: "controls" }, posMenu(pos)), later("Looking it up", Promise.resolve(started ?? api("page/word", { word, pos, ...scope })).then(open))];
}

class Desk {
  suggested = [];
  historyShown = HISTORY_SHOWN;
  notice = h("p", { id: "notice", role: "status" });
  parts = Object.fromEntries(["question", "senses", "estimate", "history"].map((name) => [name, h("div", { id: name })]));

  constructor(labels, scope, extent) {
    Object.assign(this, { labels, scope, extent });
    this.parts.question.setAttribute("aria-live", "polite");
    const name = labels.lemma.replaceAll(" ", "-");
    const post = (route) => () => [route, {}, { rows: labels.labelled }];
    const file = h("input", { type: "file", accept: ".csv,.tsv,.txt", hidden: true, onchange: () => this.attempt(() => this.load(file)) });
    this.element = h("div", { class: "desk" },
      h("div", {},
        card("Which sense is this?", this.parts.question, this.parts.senses, form(({ sense }) => this.attempt(() => this.add(sense)),
          textField("Name a new sense", "sense", "", { maxlength: 200, autocomplete: "off", required: true }), h("button", {}, "Add")), this.notice),
        this.parts.history),
      card("Your model", this.parts.estimate, file, chips(
        saveButton("Download the rows", `${name}.csv`, post("rows"), "chip"),
        saveButton("Download the model", `${name}.vsd`, post("train"), "chip"),
        h("button", { class: "chip", onclick: () => file.click() }, "Load rows"),
        h("button", { class: "chip", onclick: () => this.attempt(() => this.startAgain()) }, "Start again")),
      quiet("Your labels are kept in this browser. To use the model, run ", h("code", {}, `vsd tag --model ${name}.vsd`), ".")));
    this.refresh();
  }

  /** Do something to the labels. What it returns is told to the user, and so is any error, such as a full storage. */
  async attempt(action) {
    try {
      const outcome = action();
      // A key press is drawn at once, so that the next one is about the next sentence.
      this.notice.textContent = (outcome instanceof Promise ? await outcome : outcome) ?? "";
    } catch (error) {
      this.notice.textContent = error.message;
    }
    this.refresh();
  }

  refresh() {
    this.draw();
    this.suggest();
    this.evaluate();
  }

  /** The name that training would read. The answer is awaited even if the user goes to another view. */
  spelling(name, senses) {
    return api("page/sense", {}, { name, senses }, null);
  }

  async add(typed) {
    const name = await this.spelling(typed, this.labels.names);
    const isNew = !this.labels.names.includes(name);
    this.labels.edit((all) => addSense(all, name));
    this.element.querySelector("#field-sense").value = "";
    this.draw();
    // The number keys would otherwise type into the field.
    this.element.querySelector(`#sense-${[...this.keys].find(([, each]) => each === name)[0]}`).focus();
    return isNew ? "" : `“${typed.trim()}” would be read as “${name}”, which you already have.`;
  }

  async rename(old) {
    const typed = prompt("The sense's new name, or another's to merge the two", old);
    if (!typed) return "";
    const name = await this.spelling(typed, this.labels.names.filter((each) => each !== old));
    const isMerged = name !== old && this.labels.names.includes(name);
    this.labels.edit((all) => renameSense(all, old, name));
    return isMerged ? `“${old}” is now part of “${name}”. Undo parts them again.` : "";
  }

  /** A sense is known by the name that this tab shows, which another tab may have changed. "" skips the sentence. */
  give(text, name) {
    this.attempt(() => {
      if (name && !this.labels.names.includes(name)) return `“${name}” was changed in another tab, so nothing was labelled.`;
      return text && this.labels.edit(({ rows }) => rows.set(text, name));
    });
  }

  undo() {
    const { step, undone } = this.labels.undo();
    const [part, text, before] = undone[0] ?? [];
    if (undone.length === 1 && part === "rows" && before === null) {
      this.suggested.unshift(this.suggested.find((each) => each.text === text) ?? { text });
    }
    return !step.length ? "This tab has nothing to undo." : undone.length < step.length ? "What another tab has changed since is left as it is." : "";
  }

  startAgain() {
    const { labelled, lemma } = this.labels;
    if (!confirm(`Delete your ${counted(labelled.length, "label")} for “${lemma}”?`)) return;
    this.labels.edit((all) => Object.values(all).forEach((part) => part.clear()));
    Object.assign(this, { suggested: [], problem: undefined });
  }

  async load(input) {
    const bytes = await input.files[0].arrayBuffer();
    input.value = "";
    const text = new TextDecoder().decode(bytes);
    // Excel's plain CSV is not UTF-8.
    const csv = text.includes("\ufffd") ? new TextDecoder("windows-1252").decode(bytes) : text;
    const found = await api("page/labels", {}, { csv, senses: this.labels.names }, null);
    const own = found.filter(({ lemma, pos }) => lemma === this.labels.lemma && pos === this.labels.pos);
    this.labels.edit((all) => own.forEach(({ text, sense }) => {
      addSense(all, sense);
      all.rows.set(text, sense);
    }));
    const others = found.length - own.length;
    return `Loaded ${counted(own.length, "label")}${others ? `, and left out ${number(others)} of other words` : ""}.`;
  }

  get waiting() {
    const { rows } = this.labels.read();
    return this.suggested.filter(({ text }) => !rows.has(text));
  }

  async suggest() {
    if (this.isSuggesting || this.waiting.length > LEAST_WAITING || this.problem?.status === 404) return;
    this.isSuggesting = true;
    const { lemma, pos, rows } = this.labels;
    const labelled = [...rows, ...this.waiting.map(({ text }) => ({ text, lemma, pos }))];
    try {
      const found = await api("suggest", {}, { verb: lemma, pos, labelled, top: SUGGESTED_AT_ONCE, ...this.scope });
      this.suggested.push(...found);
      this.problem = undefined;
    } catch (error) {
      this.problem = error;
    }
    this.isSuggesting = false;
    this.drawQuestion();
    if (rows.length !== this.labels.rows.length) this.suggest();
  }

  /** One request at a time. Labels that come meanwhile are taken in by the next. */
  async evaluate() {
    const rows = this.labels.labelled;
    if (this.isEvaluating || JSON.stringify(rows) === this.evaluated) return;
    this.evaluated = JSON.stringify(rows);
    if (rows.length < LEAST_TO_EVALUATE || new Set(rows.map((row) => row.sense)).size < 2) {
      fill(this.parts.estimate, h("p", {}, counted(rows.length, "label")), quiet(`An estimate of its accuracy needs ${LEAST_TO_EVALUATE} labels and two senses.`));
      return;
    }
    this.isEvaluating = true;
    this.parts.estimate.append(h("p", { class: "waiting", role: "status" }, "Estimating…"));
    fill(this.parts.estimate, await api("evaluate", {}, { rows, pos: this.labels.pos }).then(estimate, failure));
    this.isEvaluating = false;
    this.evaluate();
  }

  /** A key is about the sentence that is on the screen, which is `asked`. */
  drawQuestion() {
    const [next] = this.waiting;
    if (next && next.text === this.asked) return;
    this.asked = next?.text;
    const isDone = this.problem?.status === 404 && this.labels.rows.length > 0;
    fill(this.parts.question, next
      ? [sentence(next.text), next.file && h("cite", {}, sourceName(next, this.extent))]
      : isDone ? empty("No sentence is left to label in this text.")
        : this.problem ? failure(this.problem) : h("p", { class: "waiting" }, "Choosing the sentences that teach most…"));
  }

  /** That of a double click would be about a sentence that the user has not seen. Not every device counts its clicks. */
  isSecondClick({ detail, timeStamp }) {
    const isSoon = timeStamp - this.clicked < DOUBLE_CLICK_MILLISECONDS;
    this.clicked = timeStamp;
    return detail > 1 || (detail === 1 && isSoon);
  }

  draw() {
    const { senses, rows } = this.labels.read();
    const listed = [...senses].toSorted(([a], [b]) => a - b);
    const focused = document.activeElement.id;
    this.keys = senses;
    const key = (id, sign, text, action) => h("button", { id, onclick: (event) => this.isSecondClick(event) || action(), "aria-keyshortcuts": sign },
      sign && h("kbd", { "aria-hidden": "true" }, sign), text);
    this.drawQuestion();
    fill(this.parts.senses,
      !senses.size && quiet("Name a sense below whenever a sentence needs a new one."),
      h("ul", { class: "keys" }, listed.map(([place, name]) => h("li", {},
        key(`sense-${place}`, place < SENSES_WITH_KEYS && place + 1, name, () => this.give(this.asked, name)),
        h("small", {}, number([...rows.values()].filter((sense) => sense === name).length)),
        h("button", { id: `rename-${place}`, class: "download", "aria-label": `Rename ${name}`, onclick: () => this.attempt(() => this.rename(name)) }, "Rename")))),
      chips(key("skip-row", "S", "Skip", () => this.give(this.asked, "")), key("undo", "U", "Undo", () => this.attempt(() => this.undo()))));
    const corrector = (text, sense, at) => h("select", { id: `row-${at}`, "aria-label": `The sense of sentence ${at + 1}`, onchange: ({ target }) => this.give(text, target.value) },
      ["", ...listed.map(([, name]) => name)].map((name) => h("option", { value: name, selected: name === sense }, name || "skipped")));
    const latest = [...[...rows].entries()].slice(-this.historyShown).toReversed();
    const showAll = () => {
      this.historyShown = Infinity;
      this.draw();
    };
    fill(this.parts.history, rows.size > 0 && card("Labelled so far",
      h("ol", { class: "sentences history" }, latest.map(([at, [text, sense]]) => h("li", {}, corrector(text, sense, at), sentence(text)))),
      latest.length < rows.size && h("button", { class: "chip", onclick: showAll }, `Show all ${number(rows.size)}`)));
    if (focused) this.element.querySelector(`#${CSS.escape(focused)}`)?.focus({ preventScroll: true });
  }

  press(key) {
    if (key === "s") this.give(this.asked, "");
    else if (key === "u") this.attempt(() => this.undo());
    else if (this.keys.has(key - 1)) this.give(this.asked, this.keys.get(key - 1));
  }
}

const estimate = ({ instances, accuracy, interval, baseline }) => [
  h("p", {}, h("strong", { class: "figure" }, `${number(accuracy)}%`), ` right, on ${counted(instances, "label")}`),
  quiet(`It is likely between ${interval.map((end) => `${number(end)}%`).join(" and ")}; always giving the commonest sense gets ${number(baseline)}%. `,
    "The suggested sentences are the hard ones, so ordinary text usually does better."),
];

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!current?.element.isConnected || target.matches("input, textarea") || event.ctrlKey || event.metaKey || event.altKey) return;
  // A menu would take a letter for the start of an option, and a held Enter would press its button again and again.
  if (target.matches("select") ? /^\S$/u.test(key) : event.repeat && key === "Enter") event.preventDefault();
  if (!event.repeat) current.press(key.toLowerCase());
});
addEventListener("storage", () => current?.element.isConnected && current.refresh());
