// One verb's senses and labelled sentences, kept in the browser. A row's sense is a place in `senses`, or null if skipped.

const PREFIX = "vsd labels ";

export class Labels {
  constructor(verb) {
    this.verb = verb;
    this.key = PREFIX + verb;
  }

  /** Read afresh each time, since another tab may have added to them. */
  get all() {
    return JSON.parse(localStorage.getItem(this.key)) ?? { senses: [], rows: [] };
  }

  edit(change) {
    const all = this.all;
    const result = change(all);
    localStorage.setItem(this.key, JSON.stringify(all));
    return result;
  }

  forget() {
    localStorage.removeItem(this.key);
  }

  /** As the server takes them. */
  get rows() {
    const { senses, rows } = this.all;
    return rows.map(({ text, lemma, sense }) => ({ text, lemma, sense: senses[sense] ?? null }));
  }

  get labelled() {
    return this.rows.filter((row) => row.sense);
  }
}

export const startedVerbs = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
