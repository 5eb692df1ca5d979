"""WordNet's index of lemmas, with each line parsed only when it is wanted. NLTK takes a second to parse them all."""

from collections.abc import Callable, Iterator, Mapping

_FILES = {"a": "index.adj", "r": "index.adv", "n": "index.noun", "v": "index.verb"}


class LemmaIndex(Mapping[str, dict[str, list[int]]]):
    """For each lemma and part of speech, the offsets of its synsets. As in NLTK's own, an unknown lemma has none."""

    def __init__(self, content_of: Callable[[str], bytes]) -> None:
        self._lines = {}
        for pos, file in _FILES.items():
            lines = content_of(file).decode().splitlines()
            self._lines[pos] = {line[: line.index(" ")]: line for line in lines if not line.startswith(" ")}

    def __getitem__(self, lemma: str) -> dict[str, list[int]]:
        offsets = {pos: _offsets(lines[lemma]) for pos, lines in self._lines.items() if lemma in lines}
        # Satellites are listed among the adjectives.
        return offsets | {"s": offsets["a"]} if "a" in offsets else offsets

    def __contains__(self, lemma: object) -> bool:
        return any(lemma in lines for lines in self._lines.values())

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(lemma for lines in self._lines.values() for lemma in lines))

    def __len__(self) -> int:
        return len(set().union(*self._lines.values()))


def _offsets(line: str) -> list[int]:
    """The third field says how many there are, and they end the line."""
    fields = line.split()
    return list(map(int, fields[-int(fields[2]) :]))
