"""English inflection: its exceptions and its endings. A look-up imports this, so it reads no file.

`base_forms` proposes lemmas, for a caller that has a lexicon to choose by. Given the word's tag, `lemmas` chooses.
"""

import re
from collections.abc import Iterator


def _lemmas_by_form(entries: str) -> dict[str, str]:
    """From entries parted by commas, each a lemma and then its forms."""
    return {form: lemma for lemma, *forms in map(str.split, entries.split(",")) for form in forms}


_REFLEXIVES = "myself yourself himself herself itself oneself ourselves yourselves themselves".split()
# Personal pronouns, as lemmas and as the inflected forms that other tools' exports keep.
ENGLISH_PRONOUNS = frozenset("i I me you he him she her it we us they them".split() + _REFLEXIVES)
PRONOUN_LEMMAS = {pronoun.lower(): pronoun.lower() for pronoun in ENGLISH_PRONOUNS}
PRONOUN_LEMMAS |= _lemmas_by_form("i me, you ya, he him, she her, we us 's, they them 'em em")
VERB_PREFIXES = frozenset("co counter de dis inter mis out over post pre re sub un under".split())
_IRREGULAR = _lemmas_by_form("""
    arise arose arisen, awake awoke awoken, be am is are was were been, bear bore borne born, beat beaten,
    become became, begin began begun, bend bent, bind bound, bite bit bitten, bleed bled, blow blew blown,
    break broke broken, breed bred, bring brought, build built, burn burnt, buy bought, catch caught,
    choose chose chosen, cling clung, come came, creep crept, deal dealt, dig dug, do did done, draw drew drawn,
    dream dreamt, drink drank drunk, drive drove driven, dwell dwelt, eat ate eaten, fall fell fallen, feed fed,
    feel felt, fight fought, find found, flee fled, fling flung, fly flew flown, forbid forbade forbidden,
    forget forgot forgotten, forgive forgave forgiven, forsake forsook forsaken, freeze froze frozen, get got gotten,
    give gave given, go went gone, grind ground, grow grew grown, hang hung, have has had, hear heard, hide hid hidden,
    hold held, keep kept, kneel knelt, know knew known, lay laid, lead led, lean leant, leap leapt, learn learnt,
    leave left, lend lent, lie lay lain, light lit, lose lost, make made, mean meant, meet met, pay paid, plead pled,
    prove proven, ride rode ridden, ring rang rung, rise rose risen, run ran, say said, see saw seen, seek sought,
    sell sold, send sent, sew sewn, shake shook shaken, shine shone, shoot shot, show shown, shrink shrank shrunk,
    sing sang sung, sink sank sunk, sit sat, slay slew slain, sleep slept, slide slid, sling slung, smell smelt,
    sow sown, speak spoke spoken, speed sped, spell spelt, spend spent, spill spilt, spin spun, spit spat,
    spring sprang sprung, stand stood, steal stole stolen, stick stuck, sting stung, stink stank stunk,
    stride strode, strike struck stricken, string strung, strive strove striven, swear swore sworn, sweep swept,
    swell swollen, swim swam swum, swing swung, take took taken, teach taught, tear tore torn, tell told,
    think thought, throw threw thrown, tread trod trodden, wake woke woken, wear wore worn, weave wove woven,
    weep wept, win won, wind wound, wring wrung, write wrote written,
    child children, schoolchild schoolchildren, criterion criteria, foot feet, goose geese, louse lice, mouse mice,
    ox oxen, phenomenon phenomena, tooth teeth, corpus corpora, i me, he him, she her, we us, they them
""")
_PREFIX = re.compile("^(?:[a-z]+-|re|under|un|mis|out|over|with|up|fore?)")
_VERB_PREFIX = re.compile(f"({'|'.join(sorted(VERB_PREFIXES, reverse=True))})-?([a-z]{{2,}}(?: .+)?)")
# Without the hyphen, each of these would be another verb.
_ALWAYS_HYPHENATED = """
    pre-position re-act re-bound re-cite re-coil re-collect re-count re-cover re-create re-dress re-form re-fund re-fuse
    re-lay re-lease re-mark re-pair re-pose re-present re-press re-prove re-search re-serve re-side re-sign re-solve
    re-sort re-store re-strain re-tire re-treat re-turn
""".split()
_ENDINGS = (
    *(("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("men", "man"), ("ses", "sis")),
    *(("ed", ""), ("ed", "e"), ("ied", "y"), ("ing", ""), ("ing", "e"), ("ying", "ie"), ("cked", "c"), ("cking", "c")),
    *(("ices", "ex"), ("ices", "ix"), ("ae", "a"), ("i", "us"), ("ia", "ium"), ("ula", "ulum")),
)
# Where British spelling differs, and what Americans write there.
_BRITISH = {
    **{r"(?<=.{3}[iy])se\b": "ze", r"(?<=..)our\b": "or", r"(?<=.[bgt])re\b": "er", r"(?<=..)[ao]e(?=..)": "e"},
    **{r"(?<=..)l\b": "ll", r"tise\b": "tice", r"ence\b": "ense", r"mme\b": "m", r"ogue\b": "og"},
    **{"ould": "old", "plough": "plow", "draught": "draft", "oeuvre": "euver", "^grey": "gray", "^cosy": "cozy"},
}


def american_spellings(lemma: str) -> Iterator[str]:
    """A lemma itself, and then what it might be in America, with many that are not words: "honor" for "honour"."""
    yield lemma
    yield from (re.sub(british, american, lemma) for british, american in _BRITISH.items())


def base_forms(word: str) -> set[str]:
    """The lemmas that a word might be a form of, with many that are not words: "hop" and "hope" for "hoping".

    Of a phrase, such as "picked up", the first word is taken as inflected.
    """
    head, space, rest = word.partition(" ")
    forms = {head[: -len(ending)] + base for ending, base in _ENDINGS if head.endswith(ending) and head != ending}
    if doubled := re.fullmatch(r"(.+(.))\2(?:ed|ing|es)", head):
        forms.add(doubled[1])
    if listed := irregular_base(head):
        forms.add(listed)
    return {form + space + rest for form in forms if len(form) > 1 or form == "i"}


def prefixed_spellings(verb: str) -> tuple[str, ...]:
    """A lemma without and with a hyphen after its prefix: "reelect" and "re-elect", given either.

    Any other hyphen may be left out too, as in "e-mail", but not that of "re-sign", which is not "resign".
    """
    match = _VERB_PREFIX.fullmatch(verb)
    hyphenated = f"{match[1]}-{match[2]}" if match else verb
    if "-" not in hyphenated or hyphenated.partition(" ")[0] in _ALWAYS_HYPHENATED:
        return (verb,)
    return hyphenated.replace("-", ""), hyphenated


def irregular_base(word: str) -> str | None:
    """The lemma of an irregular form, with or without a prefix: "rewrite" for "rewrote"."""
    for stem in (word, _PREFIX.sub("", word)):
        if stem in _IRREGULAR:
            return word.removesuffix(stem) + _IRREGULAR[stem]
    return None
