"""The look at the files that comes before an addition, so that a mistake stops it before anything has changed."""

from collections import deque
from contextlib import suppress
from pathlib import Path

from vsd_indexer.jobs.filing import Filing
from vsd_indexer.jobs.inputs import Input
from vsd_indexer.jobs.request import Request
from vsd_indexer.jobs.visiting import Visit
from vsd_indexer.readers import STDIN, Unreadable, walk
from vsd_indexer.readers.sources import FILE_ERRORS
from vsd_indexer.store.catalog import Catalog
from vsd_indexer.store.manifest import is_index
from vsd_indexer.support.errors import InputError, VsdError
from vsd_indexer.support.reporting import progress


def check_folders_have_files(paths: list[str]) -> None:
    """Mirroring a drive that is not mounted would remove all that came from it."""
    for path in paths:
        is_folder = path != STDIN and Path(path).is_dir()
        if not is_folder or not any(Path(it.place.archive or it.place.name).exists() for it in walk([path], is_index)):
            raise InputError(f"--sync needs a folder with files in it, and {path} is not one. Is its drive mounted?")


def check_no_corpus_was_forgotten(catalog: Catalog, folders: list[str], default: str) -> None:
    """Mirroring another corpus's folder into the default one would count all its text twice."""
    for folder in folders:
        # To a visit that has met nothing, every file that came from the folder is gone.
        holders = [name for name, corpus in catalog.corpora.items() if Visit().gone(corpus, [folder])]
        if holders and default not in holders:
            raise VsdError(
                f"Files in {folder} belong to the corpus {holders[0]!r}. Say with --corpus which corpus is to mirror "
                "the folder. Nothing was changed."
            )


def survey(paths: list[str], request: Request, filing: Filing) -> int:
    """Returns the bytes to be read. Unless the request says what to do, a known path with new content is an error."""
    size = 0
    changed = []
    visit = Visit()
    archives_with_news = set()
    with progress("Looking at the files", None) as advance:
        for source in walk(paths, is_index):
            advance(1)
            if isinstance(source, Unreadable):
                visit.failed(source.place)
                continue
            visit.met(source.place)
            file = Input.of_source(source, request, filing.corpus)
            if not filing.content_of(file):
                size += source.size
                archives_with_news.add(source.place.archive)
            if request.changed == "stop" and _has_changed(file, filing):
                changed.append(source.place.name)
    if request.changed == "stop":
        visit.archives &= archives_with_news  # With nothing new in it, an archive that has lost members does no harm.
        changed += visit.gone(filing.corpus, [])
    if changed:
        others = f" (and so have {len(changed) - 1:,} more)" if changed[1:] else ""
        raise VsdError(
            f"{changed[0]} has changed since it was indexed{others}, or is read with other options. Use --replace "
            "if this is an edit, or --keep-both if it is new text under an old name. Nothing was added."
        )
    return size


def _has_changed(file: Input, filing: Filing) -> bool:
    """Other bytes may still be the same text. A file that cannot be read is reported when its turn comes."""
    with suppress(*FILE_ERRORS):
        if filing.has_changed(file) and not filing.content_of(file):
            deque(file.read(), maxlen=0)
        return filing.has_changed(file)
    return False
