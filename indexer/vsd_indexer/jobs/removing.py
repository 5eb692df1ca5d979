"""Taking a corpus or a file out of an index."""

import os
from pathlib import Path

from vsd_indexer.readers import STDIN
from vsd_indexer.store.snapshot import require_index
from vsd_indexer.store.writer import writing
from vsd_indexer.support.errors import NotFoundError


def remove(folder: Path, corpus: str | None, file: str | Path | None = None) -> int:
    """Remove a corpus, or one file, archive or folder from it (with no corpus, from all). Returns the files removed."""
    require_index(folder)
    with writing(folder) as writer:
        corpora = writer.catalog.corpora
        if corpus is not None and corpus not in corpora:
            raise NotFoundError(f"The index has no corpus {corpus!r}. It has: {', '.join(corpora) or 'none'}.")
        paths = {str(file)} if str(file) in (STDIN, "") else _spellings(Path(file or ""))
        inside = tuple(path.rstrip(os.sep) + os.sep for path in paths if path)
        removed = 0
        for key in list(corpora) if corpus is None else [corpus]:
            for name, version in list(corpora[key].versions()):
                if file is None or any((path + os.sep).startswith(inside) for path in (name, version.found_at)):
                    removed += len(corpora[key].files.pop(name, ()))
            if not corpora[key].files:
                del corpora[key]
        if file is not None and not removed:
            raise NotFoundError(f"{file} is not in the index. `vsd index list --files` shows the names.")
        if not corpora:
            writer.catalog.language = None
        writer.commit()
        # Unfinished additions of the same text go too: no sentence of it may stay on disk.
        writer.remove_chunks(writer.all_chunks())
    return removed


def _spellings(path: Path) -> set[str]:
    return {os.path.realpath(path), str(path.parent.resolve() / path.name)}
