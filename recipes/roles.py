"""Train the network that gives arguments their roles. It needs the `finetune` extra.

python -m recipes.roles DATA_FOLDER

It learns from EWT's training set and the frames' examples, as our own parser reads them. It first trains without a
tenth of EWT, and reports on that tenth, which is what its settings were chosen on.
"""

import json
import lzma
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from recipes.inventories import roleset_elements
from recipes.options import arguments
from vsd.inventories import tables
from vsd.taggers import roles
from vsd.taggers.glosses import as_example
from vsd.taggers.models import builtin_encoder
from vsd_indexer.parsing import DEFAULT_PARSER, load_parser
from vsd_indexer.records.clauses import clauses_of
from vsd_indexer.records.participants import participants_of
from vsd_indexer.records.record import OBJECT, SUBJECT
from vsd_indexer.text.paragraphs import traced_paragraphs
from vsd_search.corpora.builtin import builtin_corpus

WIDTH = 48
HIDDEN = 256
PASSES = 8
BATCH = 256
DROPOUT = 0.25
NOUNS = 5_000
# The weights are rounded to this many steps on each side of 0.
STEPS = 24
NUMBERED = [f"ARG{number}" for number in range(6)]
SHARED = [*roles.MODIFIERS, "none"]


class Example(NamedTuple):
    features: list[str]
    roleset: str
    role: str
    source: str


def ewt_rows(data: Path) -> list[dict[str, Any]]:
    with lzma.open(data / "roles" / "ewt-train.jsonl.xz") as lines:
        rows = list(map(json.loads, lines))
    return [row | {"source": "held out" if place // 200 % 10 == 3 else "ewt"} for place, row in enumerate(rows)]


def frame_rows(elements: list[Any]) -> Iterator[dict[str, Any]]:
    """The frames' examples, as EWT's rows are. Some give an argument's words and no place."""
    for roleset in elements:
        for example in roleset.iter("example"):
            words = (example.findtext("text") or "").split()
            starts = [0, *accumulate(len(word) + 1 for word in words)]
            places = [it for rel in example.iter("rel") for it in (rel.get("relloc") or "").split() if it.isdecimal()]
            stem = roleset.get("id")[:3]
            places = sorted(
                (int(it) for it in places if int(it) < len(words)), key=lambda it: words[it][:3].lower() != stem
            )
            spans = [(it.get("type", ""), it.get("start", ""), it.get("end", "")) for it in example.iter("arg")]
            if places and all(
                start.isdecimal() and end.isdecimal() and int(end) < len(words) for _, start, end in spans
            ):
                given = [{"role": role, "start": starts[int(a)], "end": starts[int(b) + 1] - 1} for role, a, b in spans]
                yield {
                    "text": " ".join(words),
                    "start": starts[places[0]],
                    "sense": roleset.get("id"),
                    "arguments": given,
                    "source": "frames",
                }


def examples_of(rows: list[dict[str, Any]], known: dict[str, Any]) -> Iterator[Example]:
    traced = {text: traced_paragraphs(text) for text in dict.fromkeys(row["text"] for row in rows)}
    texts = [paragraph.text for own in traced.values() for paragraph in own]
    parsed = dict(zip(texts, clauses_of(load_parser(DEFAULT_PARSER, False).parse(texts)), strict=True))
    for row in (row for row in rows if row["sense"] in known):
        for paragraph in [it for it in traced[row["text"]] if it.ends[-1] > row["start"]][:1]:
            clauses = parsed[paragraph.text]
            offset = int(np.searchsorted(paragraph.ends, row["start"], side="right"))
            verb = clauses.verb_tokens(clauses.parse.token_at(offset))[-1]
            if verb not in clauses.verbs:
                continue
            use = clauses.use_of(verb)
            found = participants_of(clauses, use)
            for participant, features in zip(found, roles.features_of(clauses, use, found, row["sense"]), strict=True):
                head = paragraph.starts[clauses.parse.starts[participant.words.start]]
                role = next((it["role"] for it in row["arguments"] if it["start"] <= head < it["end"]), "none")
                yield Example(features, row["sense"], role if role in NUMBERED + SHARED else "none", row["source"])


def properties(role: Any) -> list[str]:
    """What the frames say of a role: its function, its roles in VerbNet, and the words of its name."""
    thematic = {
        f"verbnet {(link.text or '').lower()}" for link in role.iter("rolelink") if link.get("resource") == "VerbNet"
    }
    words = {f"word {word}" for word in re.findall("[a-z]+", role.get("descr", "").lower())}
    return [f"number {role.get('n')}", f"function {role.get('f', '').upper()}", *sorted(thematic), *sorted(words)]


class Vocabulary:
    """Every feature and role that gets a vector, which is a sum of learnt `parts` and of the encoder's vector."""

    def __init__(self, examples: list[Example], elements: list[Any], known: dict[str, Any]) -> None:
        seen = Counter(feature for example in examples for feature in example.features)
        parts = {"": [], **{name: [name] for name in SHARED}}
        parts |= {name: [name] for name, times in seen.items() if times >= (2 if name.startswith("use ") else 5)}
        texts: dict[str, Any] = {}
        for key, (meaning, *_) in known.items():
            parts.setdefault(f"roleset {key}", [f"light {key.endswith('.LV')}"])
            texts[f"roleset {key}"] = as_example(re.split("[_.-]", key)[0], "verb", meaning)
        for element in (it for it in elements if it.get("id") in known):
            key = element.get("id")
            for role in (it for it in element.iter("role") if f"ARG{it.get('n')}" in NUMBERED):
                parts[f"{key} ARG{role.get('n')}"] = properties(role)
                parts[f"roleset {key}"] += [
                    f"has {role.get('n')} {it}" for it in properties(role) if not it.startswith("word")
                ]
        records = builtin_corpus().counts("records")
        nouns = Counter(records.totals("noun", OBJECT)) + Counter(records.totals("noun", SUBJECT))
        for noun in [noun for noun, _ in nouns.most_common() if noun.islower()][:NOUNS]:
            parts.setdefault(f"lemma {noun}", [])
            texts[f"lemma {noun}"] = f"the {noun}", (4, 4 + len(noun))
        self.rows = {name: row for row, name in enumerate(parts)}
        shared = Counter(part for own in parts.values() for part in own)
        numbers: dict[str, int] = defaultdict(lambda: len(numbers))
        kept = [[numbers[it] for it in own if shared[it] > 2 or not it.startswith("word")] for own in parts.values()]
        self.size = len(numbers)
        self.parts = nn.utils.rnn.pad_sequence([torch.tensor(it[:16], dtype=torch.long) + 1 for it in kept], True)
        encoded = np.array(builtin_encoder().vectors(list(texts.values()), threads=2), np.float32)
        # Rolesets' vectors fill the first half of the columns, and nouns' the second.
        self.encoded = torch.zeros(len(parts), 2, encoded.shape[1])
        for name, vector in zip(texts, torch.from_numpy(encoded), strict=True):
            self.encoded[self.rows[name], int(name.startswith("lemma"))] = vector
        self.encoded = self.encoded.flatten(1)

    def choices(self, roleset: str) -> list[int]:
        """The rows of `NUMBERED` and `SHARED`, with 0 for a role that the roleset lacks."""
        return [self.rows.get(f"{roleset} {role}", 0) for role in NUMBERED] + [self.rows[role] for role in SHARED]


class Network(nn.Module):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.parts = nn.EmbeddingBag(vocabulary.size + 1, WIDTH, mode="sum", padding_idx=0)
        self.project = nn.Linear(vocabulary.encoded.shape[1], WIDTH, bias=False)
        self.hidden = nn.Linear(WIDTH, HIDDEN, bias=False)
        self.output = nn.Linear(HIDDEN, WIDTH, bias=False)
        nn.init.normal_(self.parts.weight, std=0.01)

    def vectors(self, rows: torch.Tensor) -> torch.Tensor:
        distinct, places = rows.unique(return_inverse=True)
        return (self.parts(self.vocabulary.parts[distinct]) + self.project(self.vocabulary.encoded[distinct]))[places]

    def forward(self, features: torch.Tensor, choices: torch.Tensor) -> torch.Tensor:
        if self.training:
            features = features * (torch.rand(features.shape) > DROPOUT)
        summed = self.vectors(features).sum(1)
        hidden = nn.functional.dropout(self.hidden(summed).relu(), DROPOUT, self.training)
        scores = (self.vectors(choices) @ (summed + self.output(hidden))[..., None])[..., 0]
        return scores.masked_fill(choices == 0, -1e4)


def tensors(examples: list[Example], vocabulary: Vocabulary) -> list[torch.Tensor]:
    features = torch.tensor([[vocabulary.rows.get(name, 0) for name in it.features] for it in examples])
    choices = torch.tensor([vocabulary.choices(it.roleset) for it in examples])
    answers = torch.tensor([(NUMBERED + SHARED).index(it.role) for it in examples])
    # Frames 3.1, which EWT follows, have a few roles that these lack.
    return [features, choices, answers.where(choices.gather(1, answers[:, None])[:, 0] > 0, choices.shape[1] - 1)]


def trained(examples: list[Example], vocabulary: Vocabulary) -> Network:
    torch.manual_seed(0)
    network = Network(vocabulary)
    features, choices, answers = tensors(examples, vocabulary)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=PASSES * -(-len(answers) // BATCH))
    for batch in (batch for _ in range(PASSES) for batch in torch.randperm(len(answers)).split(BATCH)):
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(features[batch], choices[batch]), answers[batch]).backward()
        optimiser.step()
        schedule.step()
    return network.eval()


def save(network: Network) -> None:
    with torch.no_grad():
        vectors = network.vectors(torch.arange(len(network.vocabulary.rows))).numpy()
    step = np.float32(np.quantile(np.abs(vectors), 0.999) / STEPS)
    np.savez_compressed(
        roles.FILE,
        names=np.frombuffer("\n".join(network.vocabulary.rows).encode(), np.uint8),
        vectors=(vectors / step).round().clip(-127, 127).astype(np.int8),
        step=step,
        hidden=network.hidden.weight.detach().numpy().T,
        output=network.output.weight.detach().numpy().T,
    )


def main(data: Path) -> None:
    known = tables.read("propbank")["rolesets"]
    elements = roleset_elements(data)
    examples = list(examples_of([*ewt_rows(data), *frame_rows(elements)], known))
    taught = [example for example in examples if example.source != "held out"]
    network = trained(taught, Vocabulary(taught, elements, known))
    features, choices, answers = tensors([it for it in examples if it.source == "held out"], network.vocabulary)
    print(f"Right on the held-out tenth: {(network(features, choices).argmax(1) == answers).float().mean():.1%}")
    save(trained(examples, Vocabulary(examples, elements, known)))


if __name__ == "__main__":
    main(**arguments(__doc__, "data"))
