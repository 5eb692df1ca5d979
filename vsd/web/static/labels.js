// One word's senses and labelled sentences, kept in the browser. Several tabs may be at work on them.
// `senses` maps a key's place to a name, and `rows` a sentence to its sense's name, or to "" if it was skipped.

const KEY = /^vsd (?:(\w+) )?labels (.+)/;
const MOST_UNDONE = 200;

export class Labels {
  constructor({ lemma, pos }) {
    Object.assign(this, { lemma, pos, key: `vsd ${pos === "verb" ? "" : `${pos} `}labels ${lemma}` });
  }

  /** Afresh each time. Release 2.0 stored a row's sense as its place, and could store a sentence twice. */
  read() {
    const stored = JSON.parse(localStorage.getItem(this.key)) ?? { senses: [], rows: [] };
    const all = { senses: new Map([...stored.senses.entries()].filter(([, name]) => name)), rows: new Map() };
    for (const { text, sense } of stored.rows) {
      const name = typeof sense === "number" ? stored.senses[sense] : sense;
      all.rows.set(text, name || all.rows.get(text) || "");
      if (name) addSense(all, name);
    }
    return all;
  }

  #write({ senses, rows }) {
    const names = Array.from({ length: Math.max(-1, ...senses.keys()) + 1 }, (_, place) => senses.get(place) ?? null);
    if (!senses.size && !rows.size) localStorage.removeItem(this.key);
    else localStorage.setItem(this.key, JSON.stringify({ senses: names, rows: [...rows].map(([text, sense]) => ({ text, sense })) }));
  }

  /** Each tab has its own steps to undo. A step lists what it changed, as [part, key, before, after]. */
  get #steps() {
    return JSON.parse(sessionStorage.getItem(this.key)) ?? [];
  }

  set #steps(steps) {
    sessionStorage.setItem(this.key, JSON.stringify(steps.slice(-MOST_UNDONE)));
  }

  edit(change) {
    const [before, after] = [this.read(), this.read()];
    change(after);
    this.#write(after);
    const step = ["senses", "rows"].flatMap((part) => [...new Set([...before[part].keys(), ...after[part].keys()])]
      .map((key) => [part, key, before[part].get(key) ?? null, after[part].get(key) ?? null])
      .filter(([, , was, is]) => was !== is));
    if (step.length) this.#steps = [...this.#steps, step];
  }

  /** Take back this tab's last step, but nothing that another has changed since. It returns the step and what was undone of it. */
  undo() {
    const steps = this.#steps;
    const step = steps.pop() ?? [];
    const all = this.read();
    const undone = step.filter(([part, key, , after]) => (all[part].get(key) ?? null) === after);
    for (const [part, key, before] of undone) {
      if (before === null) all[part].delete(key);
      else all[part].set(key, before);
    }
    this.#write(all);
    this.#steps = steps;
    return { step, undone };
  }

  get names() {
    return [...this.read().senses.values()];
  }

  /** As the server takes them. */
  get rows() {
    return [...this.read().rows].map(([text, sense]) => ({ text, lemma: this.lemma, pos: this.pos, sense: sense || null }));
  }

  get labelled() {
    return this.rows.filter((row) => row.sense);
  }
}

export const startedWords = () =>
  Object.keys(localStorage).map((key) => key.match(KEY)).filter(Boolean).map(([, pos = "verb", lemma]) => ({ lemma, pos }));

/** It takes the first free key. */
export function addSense({ senses }, name) {
  if ([...senses.values()].includes(name)) return;
  let place = 0;
  while (senses.has(place)) place++;
  senses.set(place, name);
}

/** Giving a sense another's name merges the two. Every other sense keeps its key. */
export function renameSense({ senses, rows }, old, name) {
  const isMerged = name !== old && [...senses.values()].includes(name);
  for (const [place] of [...senses].filter(([, each]) => each === old)) {
    if (isMerged) senses.delete(place);
    else senses.set(place, name);
  }
  for (const [text, sense] of rows) if (sense === old) rows.set(text, name);
}
