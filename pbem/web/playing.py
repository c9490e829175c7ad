"""The pages of one seat. Each takes the forms that it shows, and answers with itself."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, wraps
from typing import Any
from urllib.parse import quote_plus
from zoneinfo import available_timezones

from flask import Blueprint, Response, abort, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from pbem.host.core import LockedGame, outgoing, pictures, read_only
from pbem.host.core.stored_record import stored_record
from pbem.host.players import at_page, press
from pbem.host.players.conversations import conversations_of
from pbem.host.players.handlers import rulebook_of
from pbem.host.players.reading import is_playing
from pbem.host.players.standing import SeatStanding, Stage, standing_of
from pbem.host.players.story.handlers import notes_of
from pbem.host.turns import story
from pbem.host.turns.attachments import chronicle_of
from pbem.host.turns.making import invitation
from pbem.host.turns.reporting import past_report
from pbem.reports.letter import body_of
from pbem.reports.turn_mail import Report
from pbem.resources import resource
from pbem.store.models import SeatRow
from pbem.web import answers, composer
from pbem.web.answers import Answer
from pbem.web.assets import kind_of
from pbem.web.showing import document, shown
from pbem.web.visitors import host, seated, site

pages = Blueprint("playing", __name__, url_prefix="/games/<int:game_id>")

_LATEST_NOTICES = 150
_END_OF_NEWS = "<!--end of the news-->"
"""Where a mail has its ready orders, a page has the picture of the position."""
_THE_ANSWER = "<!--the answer-->"


@dataclass
class SeatPage:
    """Templates get what `render` lists, and never the game, which would lead them to its state."""

    game: LockedGame
    seat: SeatRow
    answer: Answer | None

    @cached_property
    def standing(self) -> SeatStanding:
        return standing_of(self.game, self.seat)

    @property
    def reads(self) -> bool:
        """Someone who is only invited to a seat is shown none of its secrets."""
        return self.seat.seated and outgoing.wants_mail(self.seat)

    @property
    def pulse(self) -> str:
        return f"{at_page.moment_of(self.game, self.seat)}.{self.standing.turn}.{self.standing.stage}"

    def render(self, template: str, **facts: Any) -> str:
        game, answer = self.game, self.answer
        return render_template(
            f"web/{template}.html",
            kind=kind_of(game.row),
            theme=game.rules.theme,
            standing=self.standing,
            reads=self.reads,
            plays=is_playing(game, self.seat),
            is_adult=game.rules.adult,
            is_story=game.rules.keeps_story,
            can_hurry=game.rules.runs_early(),
            is_ready=self.seat.ready,
            is_awaited=self.seat.awaited,
            moment=at_page.moment_of(game, self.seat),
            pulse=self.pulse,
            answer=answer,
            kept=request.form if answer and not answer.taken else {},
            shown=shown,
            **facts,
        )

    def position(self, view: Any, is_past: bool = False) -> Markup:
        name = f"{self.game.row.kind}/position.html"
        if not resource(f"templates/{name}").is_file():
            return Markup()
        facts = {"view": view, "seat": self.seat.name, "outcome": None if is_past else self.game.outcome}
        pick = self._form_address if self.seat.ask_id and not is_past else None
        return shown(self.game.renderer.fragment(name, pick=pick, **facts))

    @cached_property
    def _orders_address(self) -> str:
        return url_for(".orders", game_id=self.game.id)

    def _form_address(self, tag: str, **picks: str) -> str:
        """A picture has a hundred of these."""
        parts = "".join([f"&p-{name}={quote_plus(str(value))}" for name, value in picks.items()])
        return f"{self._orders_address}?order={tag}.0{parts}#order"

    def told(self, report: Report) -> dict[str, Any]:
        """The composer and the receipt take the place of a report's ready orders."""
        report = replace(
            report, ready=(), suggested=(), on_file=(), later=None, offers=(), takes_rumours=False
        )
        if site().guest:
            report = replace(report, fingerprint="", test_game=False, closing=())
        html = pictures.embedded(self.game, report.render(self.game.renderer, on_page=True))
        news, _, rest = html.partition(_END_OF_NEWS)
        position = self.position(report.view, report.past)
        return {"news": shown(news), "rest": rest, "position": position, "turn": report.turn}


View = Callable[..., ResponseReturnValue]


def seat_page(rule: str, *, posts: bool = True, secret: bool = True) -> Callable[[View], View]:
    def declare(view: View) -> View:
        @wraps(view)
        def page(game_id: int, **more: Any) -> ResponseReturnValue:
            answer = answers.act(game_id) if request.method == "POST" else None
            if answer and answer.moved_on:
                return _to_the_report(game_id)
            with read_only(host()) as tx:
                own = SeatPage(*seated(tx, game_id), answer)
                return _not_playing(own) if secret and not own.reads else view(own, **more)

        return pages.route(rule, methods=["GET", "POST"] if posts else ["GET"])(page)

    return declare


def _not_playing(page: SeatPage) -> ResponseReturnValue:
    seat, is_invited = page.seat, page.standing.stage is Stage.INVITED
    html = (
        invitation(page.game, seat.name, seat.role == "gm", seat.seated, on_page=True) if is_invited else ""
    )
    lead, _, terms = html.partition(_THE_ANSWER)
    return page.render("not_playing", lead=shown(lead), terms=shown(terms))


def _to_the_report(game_id: int) -> ResponseReturnValue:
    address = url_for(".report", game_id=game_id)
    return (
        Response(status=204, headers={"X-Go": address})
        if "X-Part" in request.headers
        else redirect(address, 303)
    )


@seat_page("")
def report(page: SeatPage) -> ResponseReturnValue:
    told = page.told(at_page.latest_report(page.game, page.seat))
    return page.render("report_parts" if "X-Part" in request.headers else "report", **told)


@seat_page("/reports/<int:turn>", posts=False)
def earlier(page: SeatPage, turn: int) -> ResponseReturnValue:
    if turn > page.game.row.turn:
        abort(404)
    return page.render("earlier", **page.told(past_report(page.game, page.seat, turn)))


@seat_page("/orders")
def orders(page: SeatPage) -> ResponseReturnValue:
    """The script asks for parts of it by name."""
    game, seat, answer, part = page.game, page.seat, page.answer, request.headers.get("X-Part")
    if not is_playing(game, seat):
        return _to_the_report(game.id)
    receipt = answer if answer and answer.html else answers.as_it_stands(game, seat)
    if part == "receipt":
        response = make_response(page.render("receipt_parts", receipt=receipt))
        response.headers["X-Taken"] = "yes" if receipt.taken else ""
        response.headers["X-Stepped"] = "yes" if receipt.stepped else ""
        return response
    facts = {"receipt": receipt, "offered": composer.offered(game, seat, answer)}
    if part:
        return page.render("composer" if part == "composer" else "desk", **facts)
    return page.render(
        "orders", position=page.position(story.rewrites(game).applied(game.view(seat))), **facts
    )


@seat_page("/pulse", posts=False, secret=False)
def pulse(page: SeatPage) -> ResponseReturnValue:
    return Response(page.pulse, mimetype="text/plain")


@seat_page("/press")
def conversations(page: SeatPage) -> ResponseReturnValue:
    game, seat = page.game, page.seat
    reach = press.addressees(game, seat)
    return page.render(
        "press",
        conversations=conversations_of(game, seat),
        addressees=[word for word, seats in reach.items() if not (seats and all(each.bot for each in seats))],
        allowed=game.policy.press,
    )


@seat_page("/story")
def story_so_far(page: SeatPage) -> ResponseReturnValue:
    game, seat = page.game, page.seat
    if not game.rules.keeps_story:
        abort(404)
    notices = story.so_far(game, seat)
    latest = notices if "all" in request.args else notices[-_LATEST_NOTICES:]
    facts = {"game": game.name, "seat": seat.name, "view": game.view(seat), "whole": True, "on_page": True}
    html = game.renderer.fragment("host/story_so_far.html", notices=latest, **facts)
    return page.render(
        "story",
        story=shown(pictures.embedded(game, html)),
        is_whole=len(latest) == len(notices),
        notes=[post.text for post in notes_of(game, seat)],
    )


@seat_page("/settings", secret=False)
def settings(page: SeatPage) -> ResponseReturnValue:
    game, seat = page.game, page.seat
    return page.render(
        "settings",
        zone=game.zone(seat).key,
        zones=sorted(available_timezones()),
        format=seat.preference("format"),
        reminders=seat.preference("reminders"),
        standings=seat.preference("standings"),
        listed_as=seat.preference("listed_as") or "",
        volunteers=seat.preference("volunteers"),
        daily=seat.preference("daily_reminders"),
        muted=seat.muted,
        others=[other.name for other in press.others(game, seat)] if page.reads else [],
    )


@seat_page("/rules", posts=False, secret=False)
def rules(page: SeatPage) -> ResponseReturnValue:
    return page.render("rules", rulebook=shown(rulebook_of(page.game, for_gm=page.seat.role == "gm")))


@seat_page("/chronicle", posts=False)
def chronicle(page: SeatPage) -> ResponseReturnValue:
    """It shows every secret, so not before the end."""
    whole = chronicle_of(page.game, stored_record(page.game)) if page.game.outcome else abort(404)
    return (
        document(whole)
        if "file" in request.args
        else page.render("chronicle", chronicle=shown(body_of(whole)))
    )
