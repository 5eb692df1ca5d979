// Requests, and the downloads that are made of their answers.

import { h } from "./page.js";
import { query } from "./state.js";

let waiting = new AbortController();

/** A browser has six connections to a server, so a view that is left must let go of its own. */
export function abandonRequests() {
  waiting.abort();
  waiting = new AbortController();
}

/** An abandoned request never answers. A download is not abandoned. */
export async function request(route, values = {}, body, signal = waiting.signal) {
  const sent = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${route}${query(values)}`, { ...sent, signal }).catch(() => {
    if (signal?.aborted) return new Promise(() => {});
    throw new Error("The server does not answer. Is vsd serve still running?");
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({ detail: `The server failed (${response.status}).` }));
  throw Object.assign(new Error(answer.detail), { status: response.status, near: answer.near });
}

export const api = async (...given) => (await request(...given)).json();

export const csv = (route, values, text = "CSV") =>
  h("a", { class: "download", href: `api/${route}${query({ ...values, format: "csv" })}`, download: true }, text);

/** A button that saves the answer to what `asked` gives, a route with its values and its body, or says why it could not. */
export function saveButton(text, name, asked, kind = "download") {
  const notice = h("span", { class: "quiet", role: "status" });
  const save = async () => {
    notice.textContent = "Preparing… ";
    try {
      const url = URL.createObjectURL(await (await request(...asked(), null)).blob());
      h("a", { href: url, download: name }).click();
      URL.revokeObjectURL(url);
      notice.textContent = "";
    } catch (error) {
      notice.textContent = `${error.message} `;
    }
  };
  return h("span", { class: "saving" }, notice, h("button", { type: "button", class: kind, onclick: save }, text));
}
