// Requests, and the downloads that are made of their answers.

import { h } from "./page.js";
import { query } from "./state.js";

export async function request(route, values = {}, body) {
  const sent = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${route}${query(values)}`, sent).catch(() => {
    throw new Error("The server does not answer. Is vsd serve still running?");
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({ detail: `The server failed (${response.status}).` }));
  throw Object.assign(new Error(answer.detail), { status: response.status, near: answer.near });
}

export const api = async (...given) => (await request(...given)).json();

export const csv = (route, values, text = "CSV") =>
  h("a", { class: "download", href: `api/${route}${query({ ...values, format: "csv" })}`, download: true }, text);

/** A button that saves what `ask` gets from the server, or says why it could not. */
export function saveButton(text, name, ask, kind = "download") {
  const notice = h("span", { class: "quiet", role: "status" });
  const save = async () => {
    notice.textContent = "Preparing… ";
    try {
      const url = URL.createObjectURL(await (await ask()).blob());
      h("a", { href: url, download: name }).click();
      URL.revokeObjectURL(url);
      notice.textContent = "";
    } catch (error) {
      notice.textContent = `${error.message} `;
    }
  };
  return h("span", { class: "saving" }, notice, h("button", { type: "button", class: kind, onclick: save }, text));
}
