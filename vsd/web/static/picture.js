// A chart, which the server draws. Each of its points leads where its number in the table does.

import { h, quiet } from "./page.js";
import { request, saveButton } from "./server.js";
import { go } from "./state.js";
import { later } from "./waiting.js";

/** A series has a `name` and `points`. A point has a `value`, a `title`, and perhaps an `interval` and an `href`. */
export function picture({ series, ...rest }, note) {
  // The interval of a zero is in the table. Drawn, those of small parts would flatten the rest.
  const numbers = series.map(({ name, points }) => ({ name, values: points.map((it) => it.value), intervals: points.map((it) => (it.value && it.interval) || null) }));
  const chart = { ...rest, series: numbers };
  const width = Math.max(240, Math.min(document.querySelector("main").clientWidth - 36, 1000));
  const drawn = async (response) => {
    // The page's own styles take the place of the file's, so that it has the page's colours.
    const svg = new DOMParser().parseFromString((await response.text()).replace(/<style.*?<\/style>/s, ""), "image/svg+xml").documentElement;
    series.forEach(({ points }, which) => {
      for (const shape of svg.querySelectorAll(`.serie-${which} [data-place]`)) makeLive(shape, points[shape.dataset.place]);
    });
    svg.setAttribute("aria-hidden", "true");
    return h("div", { class: "chart", role: "img", "aria-label": `${chart.title}. The numbers follow.` }, svg);
  };
  return h("figure", { class: "card" },
    saveButton("SVG", "vsd-chart.svg", () => ["chart", {}, chart]),
    later("Drawing", request("chart", {}, { ...chart, width }).then(drawn)),
    quiet([`Click a ${chart.kind === "bars" ? "bar" : "point"} to read what it counts.`, note].filter(Boolean).join(" ")));
}

function makeLive(shape, { title, href }) {
  shape.appendChild(document.createElementNS(shape.namespaceURI, "title")).textContent = title;
  if (!href) return;
  shape.classList.add("live");
  shape.addEventListener("click", () => go(href));
}
