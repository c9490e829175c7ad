"""A game of one person against bots, in a throwaway home, with the receipts and reports that mail would bring."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from faker import Faker

from pbem.admin.home import EXAMPLE_ADDRESS, write_config
from pbem.engine.commands import FILING_COMMANDS
from pbem.engine.game import Pace
from pbem.engine.inputs import End, Seat
from pbem.engine.orders import Order, patterns
from pbem.engine.reading import Reading
from pbem.engine.words import fold_name
from pbem.errors import Refused
from pbem.files.roster import Entrant
from pbem.host.core import Host, LockedGame, open_host, read_only, timing, transaction
from pbem.host.core.notices.answers import NeverEarly, NotInPractice
from pbem.host.core.stored_record import stored_record
from pbem.host.players.caller import Caller, Role, Shown
from pbem.host.players.commands import COMMANDS, Apply, Confirm, Relay
from pbem.host.players.filing import says_ready
from pbem.host.players.reading import Orders, read
from pbem.host.players.submitting import submit
from pbem.host.turns.making import new_game
from pbem.host.turns.resolving import bot_orders, play_on, resolve
from pbem.host.turns.starting import start_game
from pbem.host.turns.steps import take_step
from pbem.offline.seating import bot_seats
from pbem.offline.simulation import CAP
from pbem.records.chronicle import chronicle
from pbem.reports.letter import as_text
from pbem.reports.turn_mail import Report
from pbem.store.models import HoldRow, SeatRow
from pbem.variants.variant import Variant

NAME, ADDRESS = "Practice", "you@localhost"
_BY_MAIL_ONLY = set(COMMANDS) - {*FILING_COMMANDS, Confirm, Apply, Relay}


@contextmanager
def practice_game(
    variant: Variant, name: str, players: int | None, seed: int | None, gm: bool, level: str | None = None
) -> Iterator["Practice"]:
    rules, name = variant.game(), " ".join(name.split())
    rules.check_level(level)
    if gm and not rules.has_gm:
        raise Refused(f"{rules.title} has no GM: leave out --gm.")
    if not fold_name(name) or not name.isprintable() or len(name) > 40 or "#" in name:
        raise Refused(f"{name!r} cannot be a player's name: use up to 40 letters, digits and spaces.")
    seed = secrets.randbelow(10**6) if seed is None else seed
    seats = _named(bot_seats(rules, players), name, gm, seed)
    with TemporaryDirectory(prefix="pbem-practice-") as folder:
        write_config(Path(folder), EXAMPLE_ADDRESS)
        with open_host(Path(folder)) as host:
            yield Practice(host, variant, seats, name, seed, level)


class Practice:
    """There is no clock: READY, or a whole move, stands in for the deadline."""

    def __init__(
        self, host: Host, variant: Variant, seats: Sequence[Seat], name: str, seed: int, level: str | None
    ) -> None:
        self.host, self.variant, self.seats, self.name, self.seed = host, variant, seats, name, seed
        self.reports: list[str] = []
        """Those that are still to be shown."""
        self._holds: Sequence[HoldRow] = ()
        entrants = [
            Entrant(seat.name, ADDRESS, seat.role if seat.name == name else f"{seat.role} bot")
            for seat in seats
        ]
        with transaction(host) as tx:
            game = new_game(tx, NAME, variant, entrants, "practice", seed=seed)
            for seat in game.seats:
                seat.bot_level = level if seat.bot else None
            start_game(game, vouch=True)
            self._take_stock(game, play_on(game, except_to=game.seat(name)))

    def suggestion(self) -> Sequence[Order]:
        """What a bot would send in this seat."""
        with read_only(self.host) as tx:
            game = tx.lock(NAME)
            return bot_orders(game, game.seat(self.name))

    def read(self, lines: Sequence[str]) -> Reading:
        with read_only(self.host) as tx:
            game = tx.lock(NAME)
            return self._read(game, lines).reading

    def send(self, lines: Sequence[str]) -> tuple[str, bool]:
        """Gives the receipt, and whether the person is done with this move."""
        with transaction(self.host) as tx:
            game = tx.lock(NAME)
            seat, asked = game.seat(self.name), self.ask
            shown = Shown(holds=[game.session.merge(hold) for hold in self._holds])
            receipt = submit(
                game, seat, self._read(game, lines), Caller(Role.PLAYER, game.now, seat.ask_number, shown)
            )
            self._holds = receipt.holds
            self._take_stock(game, receipt.report)
        assert receipt.filing
        wants_to = says_ready(receipt.reading) or (game.rules.pace is Pace.PROMPT and seat.ready)
        flawed = receipt.needs_correcting or receipt.filing.amendment.review.errors
        ready = bool(wants_to) and not (flawed or receipt.filing.check_only)
        remarks = [remark for remark in receipt.remarks if not isinstance(remark, NeverEarly)]
        filing = replace(
            receipt.filing,
            ready=ready,
            with_report=ready or self.ask != asked,
            deadline=None,
            remarks=remarks,
        )
        return as_text(filing.render(game.renderer)), filing.with_report

    def run_turn(self) -> bool:
        """False if the turn must wait for a move that cannot be timed out."""
        with transaction(self.host) as tx:
            game = tx.lock(NAME)
            if not timing.timeout_resolves(game):
                return False
            self._take_stock(game, resolve(game, count_missed=False, except_to=game.seat(self.name)))
        return True

    def stop_clock(self) -> None:
        with transaction(self.host) as tx:
            timing.set_deadline(tx.lock(NAME), None)

    def end(self) -> None:
        with transaction(self.host) as tx:
            game = tx.lock(NAME)
            if not game.outcome:
                take_step(game, End())
                self._take_stock(game, play_on(game, except_to=game.seat(self.name)))

    def chronicle(self) -> str:
        self.end()
        with read_only(self.host) as tx:
            return chronicle(stored_record(tx.lock(NAME)), self.variant.templates)

    def _read(self, game: LockedGame, lines: Sequence[str]) -> Orders:
        seat = game.seat(self.name)
        orders = read(game, seat, lines, holds=self._holds)
        reading = orders.reading
        kinds = [*map(type, reading.orders), *(mistake.kind for mistake in reading.mistakes)]
        verbs = dict.fromkeys(
            patterns(kind)[0].verb.upper() for kind in kinds if kind and kind in _BY_MAIL_ONLY
        )
        reading.written = [each for each in reading.written if type(each.order) not in _BY_MAIL_ONLY]
        reading.mistakes = [each for each in reading.mistakes if each.kind not in _BY_MAIL_ONLY]
        return replace(orders, remarks=[*orders.remarks, NotInPractice(tuple(verbs))]) if verbs else orders

    def _take_stock(self, game: LockedGame, report: Report | None) -> None:
        self.rules, self.renderer, self.ask = game.rules, game.renderer, game.ask(game.seat(self.name))
        self.turn, self.outcome = game.row.turn, game.outcome
        if report:
            report = replace(
                report, deadline=None, fingerprint="", test_game=False, closing=(), takes_rumours=False
            )
            self.reports.append(as_text(report.render(game.renderer)))


def go_on(game: LockedGame, seat: SeatRow, is_done: bool) -> None:
    """Stands in for the clock of a page: run turns until the person has something to read or to do."""
    for _ in range(CAP if is_done else 0):
        if not (game.running and timing.timeout_resolves(game)):
            break
        news = resolve(game, count_missed=False, except_to=seat)
        if seat.awaited or (news and game.rules.pace is Pace.DEADLINE):
            break
    timing.set_deadline(game, None)


def _named(seats: Sequence[Seat], name: str, gm: bool, seed: int) -> list[Seat]:
    faker = Faker("en_GB")
    faker.seed_instance(seed)
    own, names = len(seats) - 1 if gm else 0, {fold_name(name): name}
    for tries in count():
        if len(names) == len(seats):
            break
        # First names run short in a very large game.
        other = faker.first_name() if tries < 500 else f"{faker.first_name()} {faker.last_name()}"
        names.setdefault(fold_name(other), other)
    others = iter(list(names.values())[1:])
    return [replace(seat, name=name if at == own else next(others)) for at, seat in enumerate(seats)]
