// The text divided by a field, and a chart with its table of what each part has.

import { choice, countLink } from "./controls.js";
import { card, empty, fileName, h, number, row, table } from "./page.js";
import { picture } from "./picture.js";
import { api, csv } from "./server.js";

const MOST_BARS = 40;
const LEAST_LABELS = 10;
const MOST_POINTS = 1000;

export class Division {
  /** By default it has about `most` parts. `others` are further [name, words] to divide by. */
  constructor(state, extent, most, others = []) {
    const fields = [...extent.fields, ...others.map(([name, words]) => ({ name, words, kind: "text" }))];
    const field = fields.find((each) => each.name === state.by)
      ?? fields.find((each) => each.name === "year") ?? fields.find((each) => each.kind !== "text") ?? fields[0];
    const bins = binsOf(field, most);
    const bin = bins.choices.some(([value]) => value === state.bin) ? state.bin : bins.usual;
    Object.assign(this, { field, extent, asked: { by: field.name, bin: bin === "none" ? undefined : bin } });
    this.controls = [
      choice("By", "by", fields.map((each) => [each.name, each.words ?? each.name]), field.name),
      bins.choices.length > 0 && choice("In steps of", "bin", bins.choices, bin),
    ];
  }

  labelOf(value) {
    return value === null ? "(none)" : this.field.name === "file" ? fileName(value, this.extent) : value;
  }

  /** Such as "party: Whig" or "year: 1990 to under 2000". */
  nameOf(value) {
    const end = value !== null && Number(this.asked.bin) > 0 && Number((value + Number(this.asked.bin)).toPrecision(12));
    return `${this.field.name}: ${this.labelOf(value)}${end === false ? "" : ` to under ${end}`}`;
  }

  /** A count, narrowed to one part. */
  narrowed(count, value) {
    return { ...count, ...this.asked, part: JSON.stringify(value), about: `${count.about}, ${this.nameOf(value)}` };
  }

  /** Each series has a point for each value. A named field's largest parts are drawn, and all of an ordered one's. */
  figure(title, values, sizes, series, numbers) {
    const isNamed = this.field.kind === "text";
    const known = [...values.keys()].filter((at) => values[at] !== null || (isNamed && !this.field.words));
    const places = isNamed ? known.toSorted((a, b) => sizes[b] - sizes[a]).slice(0, Math.max(LEAST_LABELS, Math.floor(MOST_BARS / series.length))) : known;
    if (places.length >= MOST_POINTS) return [empty("That makes too many parts to draw. Choose larger steps.")];
    const notes = [
      series.some(({ points }) => points.some((point) => point.interval)) && "Whiskers are 95% intervals.",
      places.length < known.length && `These are ${places.length} of ${number(known.length)}${values.length < MOST_POINTS ? "" : " or more"} values.`,
    ];
    const chart = {
      kind: isNamed ? "bars" : "lines",
      title,
      labels: places.map((at) => this.labelOf(values[at])),
      series: series.map(({ name, points }) => ({ name, points: places.map((at) => points[at]) })),
    };
    return [places.length > 0 && picture(chart, notes.filter(Boolean).join(" ")), numbers];
  }

  /** The rates of some counts, each with a `name`, what is `asked` of the server, and the `hrefOf` a part's lines. */
  async rates(title, counts) {
    const asked = counts.map((count) => ({ ...count.asked, ...this.asked }));
    const found = await Promise.all(asked.map((values) => api("page/shares", values)));
    const words = new Map(found.flat().map((share) => [share.value, share.words]));
    const values = [...words.keys()];
    const series = counts.map(({ name, hrefOf }, which) => {
      const shares = new Map(found[which].map((share) => [share.value, share]));
      return { name, points: values.map((value) => {
        const { frequency = 0, per_million: rate = 0, interval } = shares.get(value) ?? {};
        return { value: rate, interval, frequency, href: frequency > 0 && hrefOf(value), title: `${this.nameOf(value)}\n${name}: ${number(frequency)}` };
      }) };
    });
    const rows = values.map((value, at) => row([
      String(this.labelOf(value)),
      number(words.get(value)),
      ...series.flatMap(({ points: { [at]: point } }) => [countLink(point.frequency, point.href), withInterval(point, 1)]),
    ]));
    const downloads = counts.map(({ name }, which) => csv("page/shares", { ...asked[which], top: 0 }, counts[1] ? `CSV of ${name}` : "CSV"));
    const headings = [this.field.name, "Words", ...counts.flatMap(({ name }) => [counts[1] ? name : "Hits", "Per million"])];
    const sizes = values.map((_, at) => series.reduce((sum, { points }) => sum + points[at].value, 0));
    return this.figure(title, values, sizes, series, numbersCard(downloads, headings, rows));
  }
}

export const withInterval = ({ value, interval }, digits) =>
  [number(value, digits), interval && h("small", {}, ` (${interval.map((end) => number(end, digits)).join("–")})`)];

export const numbersCard = (downloads, headings, rows) =>
  h("div", { class: "numbers" }, card(["The numbers", h("span", { class: "saving" }, downloads)], table(headings, rows)));

/** The widths of bin that suit a field, and the one that gives no more than about `most` bins. */
function binsOf({ kind, lowest, highest, distinct }, most) {
  if (kind === "text") return { choices: [] };
  const span = kind === "date" ? parseInt(highest) - parseInt(lowest) : highest - lowest;
  const widths = [-2, -1, 0, 1, 2, 3, 4, 5, 6].flatMap((power) => [1, 2, 5].map((step) => Number(`${step}e${power}`)))
    .filter((width) => width <= span / 2 && span / width <= 10 * most && (width > 1 || (kind === "number" && (distinct > span + 1 || !Number.isInteger(span)))));
  const wide = widths.map((width) => [String(width), kind === "date" ? `${width} years` : String(width)]);
  const usual = String(widths.find((width) => span / width <= most) ?? "none");
  if (kind === "number") return { choices: [["none", "each value"], ...wide], usual: distinct <= most ? "none" : usual };
  const fine = [["none", "a day"], ["month", "a month"], ["year", "a year"]];
  return { choices: [...fine, ...wide], usual: distinct <= most ? "none" : 12 * span <= most ? "month" : span <= most ? "year" : usual };
}
