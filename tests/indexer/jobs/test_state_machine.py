"""Any sequence of changes leaves the index equal to a plain counter."""

import shutil
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

import vsd
from tests.helpers import conllu, objects, records_table, write
from vsd_indexer.jobs import chunks
from vsd_indexer.store import updating

PAIRS = st.tuples(st.sampled_from(["eat", "cook", "buy"]), st.sampled_from(["pie", "soup", "éclair", "tea"]))
CONTENTS = st.lists(PAIRS.map(" ".join), min_size=1, max_size=6).map(tuple)
NAMES = st.sampled_from(["in/a.conllu", "in/b.conllu", "in/c.conllu", "out/d.conllu"])
CORPORA = st.sampled_from(["one", "two"])


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(dir=".")).resolve()
        self.index = vsd.Index(self.folder / "index")
        self.index.add(write(self.folder / "seed.conllu", conllu("eat pie")), "one")
        self.disk = {}
        self.held = {"one": {"seed.conllu": {("text", ("eat pie",))}}, "two": {}}

    def teardown(self):
        shutil.rmtree(self.folder)

    @rule(name=NAMES, content=CONTENTS, corpus=CORPORA, changed=st.sampled_from(["stop", "replace", "keep-both"]))
    def add(self, name, content, corpus, changed):
        path, self.disk[name] = write(self.folder / name, conllu(*content)), ("text", content)
        versions = self.held[corpus].get(name, set())
        if changed == "stop" and versions and self.disk[name] not in versions:
            with pytest.raises(vsd.VsdError, match="has changed"):
                self.index.add(path, corpus)
        else:
            self.index.add(path, corpus, changed=changed)
            self.held[corpus][name] = {self.disk[name]} | (set() if changed == "replace" else versions)

    @rule(name=NAMES, other=NAMES, corpus=CORPORA)
    def repeat(self, name, other, corpus):
        if name in self.disk:
            self.add(other, self.disk[name][1], corpus, "keep-both")

    @rule(deleted=NAMES, corpus=CORPORA)
    def sync(self, deleted, corpus):
        if self.disk.pop(deleted, None):
            (self.folder / deleted).unlink()
        if inside := {name: {content} for name, content in self.disk.items() if name.startswith("in/")}:
            self.index.add(self.folder / "in", corpus, changed="sync")
            self.held[corpus] = {
                name: it for name, it in self.held[corpus].items() if not name.startswith("in/")
            } | inside

    @rule(content=CONTENTS, corpus=CORPORA)
    def import_records(self, content, corpus):
        table = records_table("\n".join(f"1 {pair}" for pair in content))
        self.index.import_records(write(self.folder / "table.tsv", table), corpus, changed="replace")
        self.held[corpus]["table.tsv"] = {("records", content)}

    @rule(name=st.one_of(st.none(), NAMES), corpus=CORPORA)
    def remove(self, name, corpus):
        if name in self.held[corpus] or (name is None and self.held[corpus]):
            self.index.remove(corpus, file=name and self.folder / name)
            self.held[corpus] = {other: it for other, it in self.held[corpus].items() if name and other != name}

    @rule()
    def reopen(self):
        self.index = vsd.Index(self.index.path)
        assert self.index.check() == []

    @invariant()
    def equals_a_counter(self):
        expected = {
            corpus: Counter(pair for _, content in set().union(*files.values()) for pair in content)
            for corpus, files in self.held.items()
            if files
        }
        assert {it.corpus: (it.records, it.occurrences) for it in self.index.corpora()} == {
            corpus: (len(counts), counts.total()) for corpus, counts in expected.items()
        }
        for corpus, counts in expected.items():
            view = self.index.counts(corpus)
            assert objects(self.index, corpus) == counts
            by_noun = {
                f"{verb} {noun}": n for noun, entry in view.entries("noun") for verb, n in entry["object"].pairs()
            }
            assert by_noun == counts
            for side, role in enumerate(("verb", "noun")):
                assert view.totals(role, "object") == Counter(pair.split()[side] for pair in counts.elements())


@pytest.mark.parametrize("always_merges", [True, False])
def test_the_index_equals_a_counter_after_every_step(monkeypatch, always_merges):
    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 100)
    if not always_merges:
        monkeypatch.setattr(updating, "SMALL", 0)
        monkeypatch.setattr(updating, "GROWTH", 0)
    run_state_machine_as_test(Machine, settings=settings(max_examples=20, stateful_step_count=15))
