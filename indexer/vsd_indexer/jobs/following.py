"""Following a folder of texts that was moved or renamed without its index."""

from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

from vsd_indexer.jobs.filing import Filing
from vsd_indexer.jobs.inputs import Input
from vsd_indexer.jobs.request import Request
from vsd_indexer.readers import Unreadable, walk
from vsd_indexer.store.catalog import Corpus
from vsd_indexer.store.manifest import is_index
from vsd_indexer.store.moving import moving
from vsd_indexer.support.errors import VsdError
from vsd_indexer.support.reporting import log


def follow_folder(folder: Path, request: Request, filing: Filing) -> None:
    """Take a folder for one of the corpus that is gone, if most of that one's files are in it unchanged.

    With only their names in common, it may as well be next year's folder, and the old one on a drive that is not
    mounted. Then only the user knows whether the old text should go.
    """
    former = _former_place(filing.corpus, folder)
    if former is None:
        return
    move = moving([(former, folder)])
    moved = replace(filing.corpus)
    moved.move(move)
    known = unchanged = 0
    for source in walk([str(folder)], is_index):
        if not isinstance(source, Unreadable) and source.place.name in moved.files:
            fingerprint = Input.of_source(source, request, moved).fingerprint
            known += 1
            unchanged += any(version.fingerprint == fingerprint for version in moved.files[source.place.name])
    doubt = (
        f"The corpus has files of the same names from {former}, which is gone. If this is that folder, "
        f"run: vsd index remove {request.corpus} --file {former}"
    )
    if unchanged and 2 * unchanged >= known:
        log.info("Taking %s to have moved to %s.", former, folder)
        filing.move(move)
    elif request.replaces:
        raise VsdError(f"{doubt}. If it is another, add it once without --sync or --replace. Nothing was changed.")
    else:
        log.warning("%s", doubt)


def _former_place(corpus: Corpus, folder: Path) -> Path | None:
    """A folder that is gone, at least half of whose files have namesakes in this one, if this one is new."""
    paths = [path for path in map(Path, corpus.files) if path.is_absolute()]
    if any(path.is_relative_to(folder) for path in paths):
        return None

    @cache
    def is_gone(place: Path) -> bool:
        """The folders inside an archive are not."""
        return not place.exists() and not any(parent.is_file() for parent in place.parents)

    files = Counter[Path]()
    namesakes = Counter[Path]()
    for path in paths:
        for place in filter(is_gone, path.parents):
            files[place] += 1
            namesakes[place] += (folder / path.relative_to(place)).exists()
    return next((place for place, found in namesakes.most_common(1) if found and 2 * found >= files[place]), None)
