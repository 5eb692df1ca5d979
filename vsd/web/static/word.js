// One word: its sketch with the sentences behind it, a verb's uses, and a noun's like nouns.

import {
  RANKS, api, bar, corpusChoicesOrAll, csv, empty, go, h, link, marked, menu, number, query, relationName, row, table,
} from "./page.js";

export async function word(state, overview) {
  const { corpus, rank, relation } = state;
  const asked = { word: state.word, pos: state.pos, rank, relation, corpus, top: relation ? 60 : 12 };
  const made = await api("sketch", asked);
  if (made.pos === "adjective") {
    return h("section", {},
      h("h1", {}, made.word, " ", h("small", {}, `adjective, in ${number(made.frequency)} phrases`)),
      h("div", { class: "cards" }, grammarCards(made, corpus)));
  }
  const here = { word: made.word, pos: made.pos, corpus, rank };
  const change = (name) => (value) => go(query({ ...here, view: state.view, relation, [name]: value }));
  const second = made.pos === "verb" ? ["uses", "Uses"] : ["similar", "Similar nouns"];
  const tabs = [[undefined, "Sketch"], second, ["compare", "Compare"]].map(([view, text]) =>
    link({ ...here, view }, text, { id: `tab-${view}`, "aria-current": view === state.view && "page" }));
  const otherPos = made.pos === "verb" ? "noun" : "verb";
  const relations = [...new Set(["object", "subject", "indirect_object", ...Object.keys(made.totals), relation ?? "object"])];
  const view = { uses, similar }[state.view];

  return h("section", {},
    h("h1", {}, made.word, " ", h("small", {}, `${made.pos}, in ${number(made.frequency)} records`)),
    h("p", { class: "quiet" },
      link({ word: state.word, pos: otherPos, corpus, rank }, `Look it up as a ${otherPos}`),
      made.others.map((other) => [" · ", link({ ...here, word: other }, `Show “${other}”`)])),
    h("nav", { class: "tabs", "aria-label": "Views of this word" }, tabs),
    h("div", { class: "controls" },
      !view && menu("Ranking", "rank", RANKS, rank ?? "logdice", change("rank")),
      !view && menu("Relation", "relation", [["", "all"], ...relations.map((it) => [it, relationName(it)])], relation ?? "", change("relation")),
      menu("Corpus", "corpus", corpusChoicesOrAll(overview), corpus[0] ?? "", change("corpus"))),
    await (view ? view(here) : sketch(made, asked, state, { ...here, relation })));
}

async function sketch(made, asked, state, here) {
  const extras = grammarCards(made, here.corpus);
  if (!made.rows.length && !extras.length) return empty("No partner to show with these choices. Try another ranking or relation.");
  const partnerOf = (each) => (made.pos === "verb" ? each.noun : each.verb);
  const chosen = made.rows.find((each) => partnerOf(each) === state.partner && each.relation === state.as);
  const best = Math.max(...made.rows.map((each) => each.score));
  const isCount = state.rank === "frequency";
  const cards = Object.entries(made.totals).map(([relation, total]) => {
    const rows = made.rows.filter((each) => each.relation === relation).map((each) => row([
      link({ ...here, partner: partnerOf(each), as: relation }, partnerOf(each), {
        id: `partner-${made.rows.indexOf(each)}`, "aria-current": each === chosen && "true",
      }),
      number(each.frequency),
      each.per_million === null ? "–" : number(each.per_million, each.per_million < 100 ? 2 : 0),
      number(isCount ? each.logdice : each.score, 1),
      bar(each.score / best),
    ], { class: each === chosen && "chosen" }));
    const title = made.pos === "verb" ? relationName(relation) : `as ${relationName(relation).replace(/^(.*) …$/, "“… $1”")}`;
    const score = isCount ? "logDice" : { mi: "MI", lmi: "LMI" }[state.rank] ?? "logDice";
    return h("div", { class: "card" },
      h("h2", {}, title, " ", h("small", {}, number(total)), csv("sketch", { ...asked, relation })),
      table([made.pos === "verb" ? "Noun" : "Verb", "Count", "Per M", score, ""], rows));
  });
  return h("div", { class: chosen ? "with-aside" : "" }, chosen && await sentences(chosen, here), h("div", { class: "cards" }, cards, extras));
}

// A noun's or an adjective's frames, and the verbs that "and" joins to a verb.
function grammarCards(made, corpus) {
  const parts = [
    ...(made.frames ?? []).map((frame) => [`${made.word} ${frame.preposition.replaceAll("_", " ")} …`, "noun", frame.nouns]),
    [`… and ${made.word}`, "verb", made.before ?? []],
    [`${made.word} and …`, "verb", made.after ?? []],
  ];
  return parts.filter(([, , words]) => words.length).map(([title, pos, words]) => h("div", { class: "card" },
    h("h2", {}, title),
    table([pos === "verb" ? "Verb" : "Noun", "Count", "logDice"], words.map((each) =>
      row([link({ word: each.word, pos, corpus }, each.word), number(each.frequency), number(each.logdice, 1)])))));
}

async function sentences({ verb, noun, relation }, here) {
  const asked = { verb, noun, relation, corpus: here.corpus, exact: true, top: 10 };
  const found = await api("examples", asked);
  const items = found.sentences.map((each) => h("li", {},
    h("p", {}, marked(each.text, [each.verb_span, each.noun_span], (text) => h("mark", {}, text))),
    h("cite", { title: each.file }, [each.file.split(/[\\/]/).pop(), each.document].filter(Boolean).join(" · "))));
  const partner = here.pos === "verb" ? { word: noun, pos: "noun" } : { word: verb, pos: "verb" };
  return h("aside", { class: "card reveal", "aria-label": "Sentences", "aria-live": "polite" },
    h("h2", {}, `${verb} · ${noun} `, h("small", {}, `${items.length} of ${number(found.total)}`), csv("examples", asked)),
    items.length
      ? h("ol", { class: "sentences" }, items)
      : empty("No sentences were kept for this count. Built-in and imported counts have none."),
    h("p", {}, link({ ...partner, corpus: here.corpus, rank: here.rank }, `Sketch “${partner.word}”`), " · ", link(here, "Close")));
}

async function uses({ word, corpus }) {
  const found = await api("uses", { verb: word, corpus });
  if (!found.length) return empty("This verb has no objects to sort.");
  const cards = found.map((use) => h("div", { class: "card" },
    h("h2", {}, use.nouns.slice(0, 3).join(", "), " ", h("small", {}, number(use.frequency))),
    bar(use.frequency / found[0].frequency),
    use.verbs.length > 0 && h("p", { class: "quiet" }, `Things that you also ${use.verbs.join(", ")}`),
    h("p", { class: "chips" }, use.nouns.slice(0, 16).map((noun) => link({ word: noun, pos: "noun", corpus }, noun, { class: "chip" })))));
  return [
    h("p", { class: "quiet" }, "Its objects, grouped by the other verbs that they go with. ", csv("uses", { verb: word, corpus })),
    h("div", { class: "cards" }, cards),
  ];
}

async function similar({ word, corpus }) {
  const found = await api("similar", { noun: word, corpus });
  if (!found.length) return empty("No other noun is the object of the same verbs.");
  const rows = found.map((each) => row([
    link({ word: each.noun, pos: "noun", corpus }, each.noun),
    number(each.score, 2),
    bar(each.score / found[0].score),
    link({ view: "compare", word, other: each.noun, pos: "noun", corpus }, each.verbs.join(", "), { class: "words", title: "Compare the two" }),
  ]));
  return h("div", { class: "card narrow" },
    h("h2", {}, "Nouns with like neighbours", csv("similar", { noun: word, corpus })),
    table(["Noun", "Cosine", "", "Shared verbs"], rows));
}
