"""Characters that can be typed in several ways. Stored text and queries have the plainest."""

import re
import unicodedata

VARIANTS = {
    **dict.fromkeys("’‘ʼ‚", "'"),
    **dict.fromkeys("“”„", '"'),
    **dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", ""),
    "\u2010": "-",
    "\u2011": "-",
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄ"},
}
_TABLE = str.maketrans(VARIANTS)
# Only on Latin and Greek letters, and in Russian "ё". Elsewhere a mark makes another letter, as in "й", "が" or "कु".
_ACCENTS = re.compile("(?<=[A-Za-z\u0391-\u03c9\u0415\u0435])[\u0300-\u036f]+")
# Unicode does not take these apart.
_LETTERS = str.maketrans(dict(zip("øØłŁđĐıßæÆœŒ", "o O l L d D i ss ae AE oe OE".split(), strict=True)))


def plain_characters(text: str) -> str:
    return text if text.isascii() else text.translate(_TABLE)


def unaccented(text: str) -> str:
    """From "Café Müller, Straße" comes "Cafe Muller, Strasse"."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text))).translate(_LETTERS)
