"""Any sequence of changes leaves the index equal to a plain model of its files."""

import json
import shutil
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

import vsd
from tests.helpers import objects, records_table, write
from tests.indexer.store.disk import records_on_disk, words_on_disk
from vsd_indexer.jobs import chunks
from vsd_indexer.records import record
from vsd_indexer.store import merging
from vsd_indexer.store.counts import shelves
from vsd_search.patterns import matching

# Each paragraph, with its one object record. Those of eight words or more count once.
PARAGRAPHS = {
    f"They will {verb} the {noun}{ending}.": f"{verb} {noun}"
    for verb, noun in (("eat", "pie"), ("cook", "soup"), ("buy", "éclair"), ("eat", "soup"))
    for ending in ("", " again very soon")
}
DOCUMENTS = st.tuples(
    st.sampled_from([1990, 1991]), st.lists(st.sampled_from(list(PARAGRAPHS)), min_size=1, max_size=3).map(tuple)
)
CONTENTS = st.lists(DOCUMENTS, min_size=1, max_size=3).map(tuple)
NAMES = st.sampled_from(["in/a.jsonl", "in/b.jsonl", "in/c.jsonl", "out/d.jsonl"])
CORPORA = st.sampled_from(["one", "two"])
SEED = ((1990, ("They will eat the pie.",)),)


def as_file(content):
    return "".join(json.dumps({"year": year, "text": "\n\n".join(texts)}) + "\n" for year, texts in content)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(dir=".")).resolve()
        self.index = vsd.Index(self.folder / "index")
        self.index.add(write(self.folder / "seed.jsonl", as_file(SEED)), "one")
        self.disk = {}
        self.held = {"one": {"seed.jsonl": {SEED}}, "two": {}}
        self.imported = {"one": (), "two": ()}
        self.keeps_repeats = {"one": False, "two": False}

    def teardown(self):
        shutil.rmtree(self.folder)

    @rule(
        name=NAMES,
        content=CONTENTS,
        corpus=CORPORA,
        changed=st.sampled_from(["stop", "replace", "keep-both"]),
        keep_repeats=st.sampled_from([None, None, False, True]),
    )
    def add(self, name, content, corpus, changed, keep_repeats):
        path = write(self.folder / name, as_file(content))
        self.disk[name] = content
        versions = self.held[corpus].get(name, set())
        if changed == "stop" and versions and content not in versions:
            with pytest.raises(vsd.VsdError, match="has changed"):
                self.index.add(path, corpus, keep_repeats=keep_repeats)
        else:
            self.index.add(path, corpus, changed=changed, keep_repeats=keep_repeats)
            self.held[corpus][name] = {content} | (set() if changed == "replace" else versions)
            if keep_repeats is not None:
                self.keeps_repeats[corpus] = keep_repeats

    @rule(name=NAMES, other=NAMES, corpus=CORPORA)
    def repeat(self, name, other, corpus):
        if name in self.disk:
            self.add(other, self.disk[name], corpus, "keep-both", None)

    @rule(deleted=NAMES, corpus=CORPORA)
    def sync(self, deleted, corpus):
        if self.disk.pop(deleted, None):
            (self.folder / deleted).unlink()
        if inside := {name: {content} for name, content in self.disk.items() if name.startswith("in/")}:
            self.index.add(self.folder / "in", corpus, changed="sync")
            outside = {name: it for name, it in self.held[corpus].items() if not name.startswith("in/")}
            self.held[corpus] = outside | inside

    @rule(pairs=st.lists(st.sampled_from(sorted(set(PARAGRAPHS.values()))), min_size=1, max_size=4))
    def import_records(self, pairs):
        table = records_table("\n".join(f"1 {pair}" for pair in pairs))
        self.index.import_records(write(self.folder / "table.tsv", table), "two", changed="replace")
        self.imported["two"] = pairs

    @rule(name=st.one_of(st.none(), NAMES), corpus=CORPORA)
    def remove(self, name, corpus):
        if name in self.held[corpus] or (name is None and (self.held[corpus] or self.imported[corpus])):
            self.index.remove(corpus, file=name and self.folder / name)
            self.held[corpus] = {other: it for other, it in self.held[corpus].items() if name and other != name}
            self.imported[corpus] = self.imported[corpus] if name else ()
            if not self.held[corpus] and not self.imported[corpus]:
                self.keeps_repeats[corpus] = False

    @rule(has_new_rules=st.booleans())
    def reopen(self, has_new_rules):
        record.EXTRACTION += has_new_rules
        self.index = vsd.Index(self.index.path)
        assert self.index.check() == []

    def counted(self, corpus, year=None):
        """Each paragraph that counts, with its document's number and year, in reading order."""
        files = self.held[corpus]
        contents = dict.fromkeys(content for name in sorted(files) for content in files[name])
        found = []
        for number, (own_year, texts) in enumerate(document for content in contents for document in content):
            for text in texts if year in (None, own_year) else ():
                is_copy = len(text.split()) >= 8 and text in [earlier for earlier, _, _ in found]
                if self.keeps_repeats[corpus] or not is_copy:
                    found.append((text, number, own_year))
        return found

    @invariant()
    def counts_equal_a_counter(self):
        expected = {
            corpus: Counter([*(PARAGRAPHS[text] for text, _, _ in self.counted(corpus)), *self.imported[corpus]])
            for corpus in self.held
            if self.held[corpus] or self.imported[corpus]
        }
        assert [it.corpus for it in self.index.corpora()] == list(expected)
        for info, (corpus, counts) in zip(self.index.corpora(), expected.items(), strict=True):
            records = list(self.index.records(corpus))
            assert (info.records, info.occurrences) == (len(records), sum(it.frequency for it in records))
            assert info.words == sum(len(text.split()) for text, _, _ in self.counted(corpus))
            view = self.index.counts(corpus)
            assert objects(self.index, corpus) == counts
            lists = ((noun, entry["object"]) for noun, entry in view.entries("noun") if "object" in entry)
            assert {f"{verb} {noun}": n for noun, listed in lists for verb, n in listed.pairs()} == counts
            for side, role in enumerate(("verb", "noun")):
                assert view.totals(role, "object") == Counter(pair.split()[side] for pair in counts.elements())

    @invariant()
    def no_segment_has_a_count_that_was_removed(self):
        live = Counter()
        for corpus in self.index.corpora():
            live += objects(self.index, corpus.corpus)
        assert records_on_disk(self.index.path) == live

    @invariant()
    def hits_and_sub_corpora_follow_the_files(self):
        texts = [text for corpus in self.held for text, _, _ in self.counted(corpus)]
        assert words_on_disk(self.index) == set(" ".join(texts).replace(".", " .").split())
        for corpus in (corpus for corpus, files in self.held.items() if files):
            counted = self.counted(corpus)
            # Two versions under one name stand in an order of their own, which decides who has the first copy.
            is_ordered = all(len(versions) == 1 for versions in self.held[corpus].values())
            hits = [
                (f"They {it.match}{it.right}", it.metadata["year"]) for it in self.index.lines("will", corpus=corpus)
            ]
            assert sorted(text for text, _ in hits) == sorted(text for text, _, _ in counted)
            assert not is_ordered or hits == [(text, year) for text, _, year in counted]
            if is_ordered and not self.imported[corpus]:
                documents = Counter(pair for pair, _ in {(PARAGRAPHS[text], number) for text, number, _ in counted})
                rows = self.index.query("relation:object", corpus=corpus)
                assert {f"{it.verb} {it.noun}": it.documents for it in rows} == documents
            for share in self.index.find("will", by="year", corpus=corpus):
                part = [text for text, _, _ in self.counted(corpus, share.value)]
                assert (share.frequency, share.words) == (len(part), len(" ".join(part).split()))
                records = self.index.records(corpus, where=f"year:{share.value}")
                found = {f"{it.verb} {it.noun}": it.frequency for it in records if it.relation == "object"}
                assert found == Counter(map(PARAGRAPHS.get, part))


@pytest.mark.parametrize("shelf_words", [None, 0, 40])
def test_the_index_equals_its_model_after_every_step(monkeypatch, shelf_words):
    """As in a large index, there may be many volumes and shelves, which are joined or never."""
    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 50)
    monkeypatch.setattr(record, "EXTRACTION", record.EXTRACTION)
    if shelf_words is not None:
        monkeypatch.setattr(merging, "SMALL", 0)
        monkeypatch.setattr(shelves, "SHELF_WORDS", shelf_words)
        monkeypatch.setattr(shelves, "CONTENTS_A_SHELF", 0)
        monkeypatch.setattr(shelves, "FEW_RECORDS", shelf_words)
        monkeypatch.setattr(matching, "FEW_VOLUMES", 0)
        monkeypatch.setattr("vsd_indexer.store.chunkstore.VOLUME_WORDS", 20)
    run_state_machine_as_test(
        Machine, settings=settings(max_examples=7, stateful_step_count=15, phases=[Phase.generate])
    )
