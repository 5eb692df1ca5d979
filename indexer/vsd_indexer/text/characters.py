"""Characters that can be typed in several ways. Stored text and queries have the plainest."""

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


def plain_characters(text: str) -> str:
    return text if text.isascii() else text.translate(_TABLE)
