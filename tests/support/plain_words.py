"""Make the situations for a set of lines in plain words, and measure how the real host reads such a set.

A set is a folder `X/` of situations and a file `X.tsv`. docs/testing.md describes both.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path

from pbem.engine.commands import Cancel, Command, Suggested
from pbem.engine.dice import Dice
from pbem.engine.english import SMALL
from pbem.engine.later_commands import Autopilot, Carrying, LaterCommand
from pbem.engine.later_lines import read_carried
from pbem.engine.orders import Story, Timing, patterns
from pbem.engine.reading import read_orders
from pbem.errors import Refused
from pbem.host.core import read_only, transaction
from pbem.host.players.caller import Caller, Role
from pbem.host.players.commands import Away
from pbem.host.players.reading import grammar_of, read
from pbem.host.players.submitting import submit
from pbem.host.turns.skipping import days_to_come, show_days
from pbem.testing.playing import as_lines
from tests.support.club import Club

HUNT = ["Anna", "Ben", "Clara", "Dev", "Eve", "Farid"]
PLANS = {
    "shoehunt": (HUNT, {"hunt-opening": 0, "hunt-later": 3}),
    "duel": (HUNT[:2], {"duel-0": 0, "duel-1": 1, "duel-2": 4, "duel-3": 5}),
    "dungeon": ([["Gina", "gm"], "Anna"], {f"dungeon-{steps}": steps for steps in range(4)}),
    "lostworlds": ([["Gina", "gm"], *HUNT[:3]], {"worlds-0": 0, "worlds-1": 1, "worlds-2": 3}),
}
RIGHT, ASKED, PARTLY, MISSED, WRONG = "right", "asked", "partly filed", "missed", "WRONG"
ILLEGAL = "not filed, and nor is its label"
"""The rules refuse what the line means, or the host wants it confirmed, in the standard spelling too."""


def _awaited(club):
    with read_only(club.host) as tx:
        game = tx.lock(club.game)
        rules, asks = game.rules, game.rules.asks(game.position.state)
        seats = [ask.seat for ask in asks if ask.awaited or rules.pace == "deadline"]
        dice = {seat: Dice(seat.encode(), game.open_turn) for seat in seats}
        return {
            seat: as_lines(rules.bot(game.view(game.seat(seat)), dice[seat], rules.bot_styles[0]))
            for seat in seats
        }


def play_up_to(club, situation):
    """Bots make the moves of a new situation. They are kept in it, so that it outlives changes to the bots.

    Its `values` hold any that it depends on, and that the standard game has changed since.
    """
    players = [player if isinstance(player, str) else tuple(player) for player in situation["players"]]
    club.new(situation["kind"], players, seed=situation["seed"], values=situation.get("values"))
    moves = situation.setdefault("moves", [])
    for step in range(situation["steps"]):
        if step == len(moves):
            moves.append(_awaited(club))
        for seat, lines in moves[step].items():
            club.reply(seat, *lines)
        if situation["kind"] in ("shoehunt", "lostworlds"):
            club.to_deadline(minutes=10)


def make(folder, seed):
    """Write each situation's latest mail and help, which is all that the writer of a set may see."""
    folder.mkdir(parents=True)
    made = {}
    for kind, (players, moments) in PLANS.items():
        for number, (name, steps) in enumerate(moments.items()):
            made[name] = situation = {"kind": kind, "players": players, "seed": seed + number, "steps": steps}
            with tempfile.TemporaryDirectory() as home, closing(Club(Path(home))) as club:
                play_up_to(club, situation)
                seat = situation["seat"] = min(
                    _awaited(club), key=lambda seat: seat == "Gina", default="Anna"
                )
                mail = [mail for mail in club.mail_to(seat) if "receipt" not in mail.subject][-1]
                (folder / f"{name}.txt").write_text(f"You are {seat}. Your latest mail:\n\n{mail.text}")
                (folder / f"{name}.help").write_text(club.reply(seat, "HELP").text)
    (folder / "situations.json").write_text(json.dumps(made, indent=1))


@dataclass
class Result:
    situation: str
    typed: str
    label: str
    verdict: str
    filed: list[str]


class _Undo(Exception):
    pass


def _compared(order):
    """Without the prose that an order can do without, the case of a name, the order of a list,
    quotation marks or a last full stop."""
    if isinstance(order, Cancel):  # "The spying" drops the same order as SPY.
        return str([word.removesuffix("ing") for word in order.which.casefold().split() if word not in SMALL])
    tails = [(form, form.tail.name) for form in patterns(type(order)) if form.tail]
    if isinstance(order, Autopilot):
        order = replace(order, on=False)
    order = replace(order, **{name: "" for form, name in tails if not form.is_required(name)})
    lists = {each.name: getattr(order, each.name) for each in fields(order)}
    order = replace(
        order, **{name: tuple(sorted(part, key=str)) for name, part in lists.items() if type(part) is tuple}
    )
    return str(order).casefold().replace('"', "").removesuffix(".")


def _all_compared(orders):
    """Lines of one list may as well be one line, as with `TAP M1, M2`."""
    found = []
    for order in orders:
        name, part = next(iter(vars(order).items())) if len(vars(order)) == 1 else (None, None)
        if isinstance(order, Carrying):
            found += [replace(order, what=each) for each in order.what.split("; ")]
            continue
        is_list = order.whole_list and type(part) is tuple
        found += [replace(order, **{name: (each,)}) for each in part] if is_list else [order]
    return sorted(map(_compared, found))


def _spelt_out(game, seat, order):
    """An order for later keeps its orders as they were typed, and other commands their days."""
    with suppress(Refused):
        if isinstance(order, Autopilot) and order.last:
            return replace(order, last=str(days_to_come(game, f"today to {order.last}")[-1]))
        if isinstance(order, Away):
            return replace(order, days=show_days(days_to_come(game, order.days)))
    if not isinstance(order, Carrying):
        return order
    carried = game.rules.interpret(game.view(seat), read_carried(grammar_of(game, seat), order.what).orders)
    return replace(order, what="; ".join(sorted(map(_compared, carried))) or order.what)


def _wanted(game, seat, label):
    """Each set of orders that is right. A bar may part whole sets, or the forms of one order."""

    def orders(lines):
        found = read_orders(lines, grammar_of(game, seat), plain_words=False)
        if found.mistakes or found.chat:
            return sorted(line.casefold() for line in lines)
        own = [order for order in found.orders if not isinstance(order, Command)]
        meant = [*game.rules.interpret(game.view(seat), own), *(o for o in found.orders if o not in own)]
        return _all_compared(_spelt_out(game, seat, order) for order in meant)

    wholes = [orders(each.split("; ")) for each in label.split(" | ")]
    combined = [[]]
    for part in label.split("; "):
        combined = [[*before, form] for before in combined for form in part.split(" | ")]
    return wholes + list(map(orders, combined))


def judge(club, seat_name, typed, label):
    verdict, filed = _outcome(club, seat_name, typed, label)
    if verdict not in (RIGHT, WRONG) and label not in "-?":
        spelt = (each.replace("; ", "⏎") for each in label.split(" | "))
        verdict = (
            verdict if any(_outcome(club, seat_name, each, label)[0] == RIGHT for each in spelt) else ILLEGAL
        )
    return verdict, filed


def _outcome(club, seat_name, typed, label):
    """Submit the line as its seat, and then undo that."""
    with suppress(_Undo), transaction(club.host) as tx:
        game = tx.lock(club.game)
        seat = game.seat(seat_name)
        wanted = [[]] if label in "-?" else _wanted(game, seat, label)
        lines = re.split(r" ?(?:⏎|\\n) ?", typed)
        typed_orders = read(game, seat, lines)
        own = [order for order in typed_orders.reading.orders if not isinstance(order, Command)]
        own = game.rules.interpret(game.view(seat), own)
        commands = [_spelt_out(game, seat, o) for o in typed_orders.reading.orders if isinstance(o, Command)]
        receipt = submit(game, seat, typed_orders, Caller(Role.PLAYER, tx.now, seat.ask_number))
        raise _Undo
    amendment = receipt.filing.amendment
    at_once = [o for o in amendment.immediate if o.timing is Timing.AT_ONCE]
    at_once = [order for order in at_once if not isinstance(order, Story | Command)]
    # What SUGGESTED or the autopilot puts on file is not the line's own.
    has_helper = any(isinstance(order, Suggested | LaterCommand) for order in commands)
    orders = [*(order for order in amendment.added if order in own or not has_helper), *at_once, *commands]
    filed = _all_compared(orders)
    if not any("ready" in each for each in wanted) and label != "-":
        filed = [order for order in filed if order != "ready"]
    asked = any(mistake.choices for mistake in amendment.refused) or bool(receipt.holds)
    if filed in wanted:
        return ASKED if asked and not filed else RIGHT, filed
    if not any(Counter(filed) <= Counter(each) for each in wanted):
        return WRONG, filed
    return ASKED if asked else PARTLY if filed else MISSED, filed


def measure(path, only=""):
    situations = json.loads((path.with_suffix("") / "situations.json").read_text())
    rows = [line.split("\t") for line in path.read_text().splitlines() if line.strip()]
    results = []
    for name, situation in situations.items():
        if only in name and (own := [row for row in rows if row[0] == name]):
            with tempfile.TemporaryDirectory() as home, closing(Club(Path(home))) as club:
                play_up_to(club, situation)
                _check_same(club, situation["seat"], path.with_suffix("") / f"{name}.txt")
                results += [Result(*row, *judge(club, situation["seat"], *row[1:])) for row in own]
    return results


def _check_same(club, seat, shown):
    """Not for a game with story, whose fingerprints are salted."""
    can_tell = shown.exists() and shown.name.startswith(("hunt", "duel"))
    prints = re.findall(r"Fingerprint \w+", shown.read_text()) if can_tell else []
    if prints and not any(prints[-1] in mail.text for mail in club.mail_to(seat)):
        print(f"The game is no longer the one in {shown}, so its labels may be wrong.")


def summary(results):
    lines = []
    for name, labels in (("orders", None), ("talk", "-"), ("unclear", "?")):
        own = [each for each in results if (each.label == labels if labels else each.label not in "-?")]
        counts = Counter(each.verdict for each in own).most_common()
        shares = (f"{count} {verdict} ({count / len(own):.1%})" for verdict, count in counts)
        lines += [f"{len(own)} {name}: {', '.join(shares)}"] if own else []
    return "\n".join(lines)


def main():
    parser = argparse.ArgumentParser(prog="scripts/plain-words", description=__doc__.split("\n")[0])
    parser.add_argument(
        "set", type=Path, help="the file X.tsv to measure, or with --make the folder X to write"
    )
    parser.add_argument("--make", type=int, metavar="SEED", help="write new situations")
    parser.add_argument(
        "--all", action="store_true", help="list the lines that were asked about or missed too"
    )
    parser.add_argument(
        "--only", default="", metavar="NAME", help="only the situations with this in their name"
    )
    given = parser.parse_args()
    if given.make is not None:
        return make(given.set, given.make)
    results = measure(given.set, given.only)
    for each in results:
        if each.verdict == WRONG or (given.all and each.verdict != RIGHT):
            print(each.verdict, each.situation, each.typed, each.label, "; ".join(each.filed), sep="\t")
    print(summary(results))
    raise SystemExit(any(each.verdict == WRONG for each in results))


if __name__ == "__main__":
    main()
