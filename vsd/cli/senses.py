"""`vsd senses` and `frames`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import vsd
from vsd.api.operations import Option
from vsd.cli.commands import Invocation, command
from vsd.cli.output import say
from vsd_indexer.records.record import PREPOSITIONAL
from vsd_indexer.support.errors import UsageError

if TYPE_CHECKING:
    from vsd.api.frames import Fit, Frames, SlotInfo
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
        _print_sense(number, sense)


def _print_sense(number: int, sense: "SenseInfo") -> None:
    counts = [f"{sense.count:,} in SemCor"] if sense.synset else []
    if sense.frequency is not None:
        counts.append(f"{sense.frequency:,} in your text ({sense.share:.0%})")
    say("  ".join(filter(None, (f"{number}. {sense.sense}", sense.synset, ", ".join(counts)))))
    if sense.gloss:
        say(f"    {sense.gloss}")
    for example in sense.examples[:2]:
        say(f'    "{example}"')
    lists: dict[str, Sequence[str | None]] = {
        "objects": sense.objects,
        "roles": [f"{name} {role}" for name, role in sense.roles.items() if not sense.synset],
        "also": [sense.roleset if sense.synset else None, *sense.wordnet, *sense.verbnet, sense.supersense, sense.ili],
    }
    for title, items in lists.items():
        if any(items):
            say(f"    {title}: {('; ' if title == 'roles' else ', ').join(filter(None, items))}")


def _print_fit(fit: "Fit") -> None:
    say(
        f"{fit.noun} as the {fit.relation} of {fit.verb}: "
        f"fit {fit.score:.2f}, above {fit.percentile:.0f}% of common nouns"
    )
    say(f"    seen together: {fit.frequency:,}" if fit.frequency else "    never seen together")
    if fit.like:
        say(f"    it has neighbours like those of: {', '.join(fit.like)}")
    if fit.synset:
        say(f"    it falls under {fit.synset}, a class that the slot prefers ({fit.association:.3f})")


def _print_frames(frames: "Frames") -> None:
    if frames.pos != "verb":
        _print_prepositions(frames)
        return
    shown = set()
    for number, sense in enumerate(frames.senses, 1):
        say(f"{number}. {sense.sense}  {sense.gloss}")
        say(f"    WordNet: {'; '.join(sense.wordnet)}")
        if sense.roleset:
            say(f"    PropBank {sense.roleset}")
        for it in sense.verbnet:
            if it.name in shown:
                say(f"    VerbNet {it.name}: as above")
                continue
            shown.add(it.name)
            roles = ", ".join(f"{role} ({limits})" if limits else role for role, limits in it.roles.items())
            say(f"    VerbNet {it.name}: {roles}")
            for frame, example in it.frames.items():
                say(f'        {frame}  "{example}"')
    say()
    for roleset in frames.propbank:
        roles = "; ".join(f"{name} {role}" for name, role in roleset.roles.items())
        say(f"PropBank {roleset.name}, {roleset.meaning}: {roles}")
    for slot in frames.slots:
        say()
        say(f"{slot.relation}: {slot.share:.0%} of arguments ({slot.frequency:,}), strength {slot.strength:.2f} bits")
        _print_classes(slot)


def _print_prepositions(frames: "Frames") -> None:
    say(f"{frames.verb} ({frames.pos})")
    for slot in frames.slots:
        frame = f"{frames.verb} {slot.relation.removeprefix(PREPOSITIONAL).replace('_', ' ')}"
        say()
        say(f"{frame}: {slot.share:.0%} of phrases ({slot.frequency:,}), strength {slot.strength:.2f} bits")
        if slot.nouns:
            say(f"    {', '.join(slot.nouns)}")
        _print_classes(slot)


def _print_classes(slot: "SlotInfo") -> None:
    for each in slot.classes:
        say(f"    {each.association:.3f}  {each.synset}: {', '.join(each.nouns)}")
