// A chart, which the server draws.

import { h, quiet } from "./page.js";
import { request, saveButton } from "./server.js";
import { later } from "./waiting.js";

/** The chart as wide as the page and in its colours. The one to download is always on white. */
export function picture(chart, note) {
  const width = Math.max(240, Math.min(document.querySelector("main").clientWidth - 36, 1000));
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  const image = async (response) => h("img", { src: `data:image/svg+xml,${encodeURIComponent(await response.text())}`, alt: `${chart.title}. The numbers follow.` });
  return h("figure", { class: "card" },
    saveButton("SVG", "vsd-chart.svg", () => ["chart", {}, chart]),
    later("Drawing", request("chart", {}, { ...chart, width, dark }).then(image)),
    note && quiet(note));
}
