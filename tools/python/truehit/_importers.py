"""A game's own files as a scenario or a log. `help(truehit)` has the keywords that they share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from truehit._arguments import Inputs, Names, Number, Path
from truehit._calls import call
from truehit._results import Formats, Listing
from truehit._texts import Log, Scenario


def import_ohr(
    game: Path,
    *,
    list: bool = False,
    hero: Names | None = None,
    enemy: Names | None = None,
    attack: Names | None = None,
    spells: bool = False,
    all_weapons: bool = False,
    all_attacks: bool = False,
    level: int | str | Sequence[int] | None = None,
    equip: Names | None = None,
    enemies_attack: bool = False,
    fights: bool = False,
    uses: tuple[float, float] | range | str | None = None,
    min_hit: Number | None = None,
    name: str | None = None,
    set: Inputs | None = None,
    encoding: str | None = None,
) -> Any:
    """Pairs the heroes and enemies of an OHRRPGCE game, and gives a `Scenario`.

    Args:
        game: A .rpg file or a .rpgdir folder.
        list: Gives instead a `Result` that shows the heroes, enemies, attacks and items.
        hero: Ids or names; by default each named hero.
        enemy: Ids or names; by default all.
        attack: Attacks to use in place of the attacker's own.
        spells: Whether to add the spells that each hero knows.
        all_weapons: Whether to try each hero with every weapon that they may equip.
        all_attacks: Whether to try every attack that a hero can come by.
        level: The heroes' level, or several; by default each one's starting level.
        equip: Items to give each hero. A weapon replaces their own.
        enemies_attack: Whether the enemies attack the heroes.
        fights: Whether to count the uses that it takes to kill.
        uses: Claims that each fight's mean uses are within this pair, such as (2, 15).
        min_hit: Claims that every pairing hits at least this often.
        name: The scenario's name, which starts its ids.
    """
    reply = call("import ohr", locals())
    if reply["text"] is None:
        return Listing(Formats(reply["report"]), reply["passed"])
    return Scenario(reply["text"], reply["notes"])


def import_kancolle(
    deck: Path | Mapping[str, Any],
    *,
    master: Path,
    enemy: Names | None = None,
    data: Path | None = None,
    fleet: int | None = None,
    swap: str | Sequence[str] | None = None,
    name: str | None = None,
    set: Inputs | None = None,
    encoding: str | None = None,
) -> Scenario:
    """Gives a KanColle deck night attacks or, with enemies, a whole night battle.

    Args:
        deck: Deck builder JSON: a file, a predeck= address or a dict.
        master: The game's api_start2 master data.
        enemy: Ids or names, or else "sortie" or "cell:N" from the deck's sortie.
        data: For a battle, the folder of the community's tables.
        fleet: For a battle, the deck's fleet that fights.
        swap: For a battle, a further case for each change of gear, such as "4:1=ITEM; 4:2=ITEM".
        name: The scenario's name, which starts its ids.
    """
    reply = call("import kancolle", locals())
    return Scenario(reply["text"] or "", reply["notes"])


def import_kancolle_log(
    path: Path | Sequence[Path],
    *,
    master: Path,
    data: Path,
    translation: Path | None = None,
    all: bool = False,
    encoding: str | None = None,
    progress: bool | None = None,
) -> Log:
    """Reads the night strikes in poi's or ElectronicObserver's battle logs, for `fit`.

    A file that cannot be read gives a warning, and a log that has not `passed`.

    Args:
        path: Log files, or folders to search.
        master: The game's api_start2 master data.
        data: The folder of the community's tables.
        translation: ElectronicObserver's equipment.json, for English names.
        all: Whether to keep the strikes that are left out, with the reason in `left_out`.
    """
    reply = call("import kancolle-log", locals())
    return Log(reply["text"] or "", tuple(reply["notes"]), reply["passed"])
