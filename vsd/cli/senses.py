"""`vsd senses` and `frames`."""

from typing import TYPE_CHECKING, Annotated

import vsd
from vsd.api.operations import Option
from vsd.cli.commands import Invocation, command
from vsd.cli.output import listed, say, say_below, say_parts
from vsd_indexer.records.record import PREPOSITIONAL
from vsd_indexer.support.errors import UsageError

if TYPE_CHECKING:
    from vsd.api.frames import Fit, Frames
    from vsd.api.senses import SenseInfo


@command("senses", "senses")
def senses(call: Invocation) -> None:
    call.show(call.run(), _print_senses)


@command("frames", "frames", calls=("fit",), without=("tsv",))
def frames(
    call: Invocation,
    object: Annotated[str | None, Option("Say how well this noun fits as the object.")] = None,
    subject: Annotated[str | None, Option("Say how well this noun fits as the subject.")] = None,
) -> None:
    if object is None and subject is None:
        call.show(call.run(), _print_frames)
        return
    if object is not None and subject is not None:
        raise UsageError("Give --object or --subject, not both.")
    if call.options.pop("pos", "verb") != "verb":
        raise UsageError("Only a verb has an object or a subject. Leave out --pos.")
    relation, noun = ("subject", subject) if object is None else ("object", object)
    call.show(call.run(vsd.fit, noun=noun, relation=relation), _print_fit)


def _print_senses(senses: list["SenseInfo"]) -> None:
    for number, sense in enumerate(senses, 1):
        counts = [f"{sense.count:,} in SemCor"] if sense.synset else []
        if sense.frequency is not None:
            counts.append(f"{sense.frequency:,} in your text ({sense.share:.0%})")
        say_parts(f"{number}. {sense.sense}", sense.synset, ", ".join(counts))
        say_below(sense.gloss, *(f'"{example}"' for example in sense.examples[:2]), listed("objects", sense.objects))
        if not sense.synset:
            say_below(listed("roles", map(" ".join, sense.roles.items()), "; "))
        links = [sense.roleset if sense.synset else None, *sense.wordnet, *sense.verbnet, sense.supersense, sense.ili]
        say_below(listed("also", links))


def _print_fit(fit: "Fit") -> None:
    standing = f"fit {fit.score:.2f}, above {fit.percentile:.0f}% of common nouns"
    say(f"{fit.noun} as the {fit.relation} of {fit.verb}: {standing}")
    say_below(f"seen together: {fit.frequency:,}" if fit.frequency else "never seen together")
    say_below(listed("it has neighbours like those of", fit.like))
    if fit.synset:
        say_below(f"it falls under {fit.synset}, a class that the slot prefers ({fit.association:.3f})")


def _print_frames(frames: "Frames") -> None:
    is_verb = frames.pos == "verb"
    if is_verb:
        _print_inventories(frames)
    else:
        say(f"{frames.verb} ({frames.pos})")
    for slot in frames.slots:
        preposition = slot.relation.removeprefix(PREPOSITIONAL).replace("_", " ")
        name, whole = (slot.relation, "arguments") if is_verb else (f"{frames.verb} {preposition}", "phrases")
        say()
        say(f"{name}: {slot.share:.0%} of {whole} ({slot.frequency:,}), strength {slot.strength:.2f} bits")
        if not is_verb:
            say_below(", ".join(slot.nouns))
        say_below(*(f"{it.association:.3f}  {it.synset}: {', '.join(it.nouns)}" for it in slot.classes))


def _print_inventories(frames: "Frames") -> None:
    """What WordNet, VerbNet and PropBank say of a verb."""
    shown = set()
    for number, sense in enumerate(frames.senses, 1):
        say(f"{number}. {sense.sense}  {sense.gloss}")
        say_below(f"WordNet: {'; '.join(sense.wordnet)}", sense.roleset and f"PropBank {sense.roleset}")
        for it in sense.verbnet:
            if it.name in shown:
                say_below(f"VerbNet {it.name}: as above")
                continue
            shown.add(it.name)
            roles = ", ".join(f"{role} ({limits})" if limits else role for role, limits in it.roles.items())
            say_below(f"VerbNet {it.name}: {roles}")
            say_below(*(f'{frame}  "{example}"' for frame, example in it.frames.items()), indent=8)
    say()
    for roleset in frames.propbank:
        say(f"PropBank {roleset.name}, {roleset.meaning}: {'; '.join(map(' '.join, roleset.roles.items()))}")
