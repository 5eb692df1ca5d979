"""Roles, negation and modality from raw text, with our own rolesets, against the English Web Treebank's PropBank.

An argument is right if its head lies inside a gold argument of that role. Only the gold verbs are scored.
"""

import json
import lzma
from collections import Counter
from pathlib import Path
from typing import Any

import vsd
from benchmarks.common import arguments

CORE = {f"ARG{number}" for number in range(5)}


def tally(rows: list[dict[str, Any]]) -> Counter[str]:
    texts = list(dict.fromkeys(row["text"] for row in rows))
    tagger = vsd.load(inventory="propbank").with_options(checks_language=False)
    tags = dict(zip(texts, tagger.pipe(texts), strict=True))
    counts = Counter[str]()
    for row in rows:
        tag = next((it for it in tags[row["text"]] if it.start <= row["start"] < it.end), None)
        gold = [it for it in row["arguments"] if it["role"] in CORE]
        given = [it for it in (tag.arguments if tag else ()) if it.role in CORE]
        pairs = [
            (it, own)
            for it in given
            for own in gold
            if it.role == own["role"] and own["start"] <= it.start < own["end"]
        ]
        counts.update(gold=len(gold), found=len({id(own) for _, own in pairs}))
        counts.update(given=len(given), right=len({id(it) for it, _ in pairs}))
        roles = {it["role"] for it in row["arguments"]}
        marked = {"ARGM-NEG": bool(tag and tag.negated), "ARGM-MOD": bool(tag and tag.modality != "asserted")}
        for role in roles & marked.keys():
            counts.update({role: 1, f"{role} found": marked[role]})
    return counts


def report(rows: list[dict[str, Any]]) -> None:
    counts = tally(rows)
    precision, recall = counts["right"] / counts["given"], counts["found"] / counts["gold"]
    f1 = 2 * precision * recall / (precision + recall)
    print(f"{len(rows):,} verbs. ARG0 to ARG4: precision {precision:.1%}, recall {recall:.1%}, F1 {f1:.1%}")
    for role in ("ARGM-NEG", "ARGM-MOD"):
        print(f"Recall of {counts[role]} {role}: {counts[f'{role} found'] / counts[role]:.1%}")


if __name__ == "__main__":
    with lzma.open(Path(arguments(__doc__, "data").data) / "roles" / "ewt-dev.jsonl.xz") as lines:
        report(list(map(json.loads, lines)))
