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
    return rows.map(({ text, lemma, sense }) => ({ text, lemma, pos: "verb", sense: senses[sense] ?? null }));
  }

  get labelled() {
    return this.rows.filter((row) => row.sense);
  }
}

export const startedVerbs = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));

/** Training takes these names for empty cells or for lists. */
export const isUsable = (name) =>
  name.length <= 200 && !/^(NaN|nan|NA|#?N\/A|n\/a|<NA>|NaT|None|NULL|null|\\N|[-–—?\s]*)$|\||^\[/.test(name);

/** Names that differ only in capitals, spaces or stray punctuation are one sense. */
export function placeOf(name, senses) {
  const essence = (text) => text.toLowerCase().replace(/[\s_-]+/g, "").replace(/^[.,;:!'"]+|[.,;:!'"]+$/g, "");
  return senses.map(essence).indexOf(essence(name));
}

/** Giving a sense another's name merges the two. */
export function renameSense({ senses, rows }, place, name) {
  const other = placeOf(name, senses);
  if (other < 0 || other === place) {
    senses[place] = name;
    return;
  }
  senses.splice(place, 1);
  for (const row of rows.filter((each) => each.sense !== null)) {
    if (row.sense === place) row.sense = other;
    if (row.sense > place) row.sense -= 1;
  }
}
