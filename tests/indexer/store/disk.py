"""What can be got out of an index's files by someone who does not ask the index."""

import errno
import re
import zlib
from collections import Counter
from contextlib import suppress
from unittest.mock import patch

import whoosh.index
from whoosh.reading import SegmentReader

from vsd_indexer.store.texts.volumes import Volume
from vsd_indexer.support.compression import zstd

# How each kind of compressed stream begins.
DECOMPRESSORS = {
    rb"\x1f\x8b\x08": lambda: zlib.decompressobj(wbits=31),
    rb"\x78[\x01\x5e\x9c\xda]": zlib.decompressobj,
    rb"\x28\xb5\x2f\xfd": zstd.ZstdDecompressor,
}


def read_only():
    """As if every index were in a place that cannot be written to. File permissions would not stop root."""
    return patch("filelock.FileLock.acquire", side_effect=PermissionError(errno.EROFS, "Read-only file system"))


def streams(folder):
    """Every file's bytes, and whatever decompresses from any place in them."""
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        content = path.read_bytes()
        yield content
        for magic, decompressor in DECOMPRESSORS.items():
            for match in re.finditer(magic, content):
                with suppress(zlib.error, zstd.ZstdError):
                    yield decompressor().decompress(content[match.start() :])


def found_on_disk(folder, *words):
    everything = b"\n".join(streams(folder)).lower()
    return {word for word in words if word.lower().encode() in everything}


def words_on_disk(index):
    """Every word form in any volume of text, committed or not."""
    volumes = map(Volume, index.path.glob("volumes/*"))
    return {word for volume in volumes if "type.word" in volume for word in volume.lexicon("type.word").values}


def records_on_disk(folder):
    """Each object's frequency over all entries, live or deleted, by "verb noun". None is there only to be cancelled."""
    index = whoosh.index.open_dir(str(folder))
    assert {path.name for path in folder.glob("*.seg")} == {it.make_filename(".seg") for it in index._segments()}
    found = {"verb": Counter(), "noun": Counter()}
    for segment in index._segments():
        segment._deleted = None
        with SegmentReader(index.storage, index.schema, segment) as reader:
            for role, word in [(role, word.decode()) for role, word in reader.all_terms() if role in found]:
                entry = reader.stored_fields(reader.first_id(role, word))["counts"]
                _, partners, frequencies, *_ = entry.get("object", (0, "", []))
                for partner, frequency in zip(partners.split("\t"), frequencies, strict=False):
                    found[role][f"{word} {partner}" if role == "verb" else f"{partner} {word}"] += frequency
    assert found["verb"] == found["noun"] and all(frequency > 0 for frequency in found["verb"].values())
    return found["verb"]
