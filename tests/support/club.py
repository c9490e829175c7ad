"""A real home on a simulated clock, with players who write to it through its Maildirs."""

import os
import re
import shutil
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from email import message_from_bytes
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid
from functools import cached_property
from html import unescape
from unittest import mock
from urllib.parse import unquote, urlsplit

from pbem.files.roster import Entrant
from pbem.host.core import open_host, read_only, transaction
from pbem.host.turns.making import new_game
from pbem.host.turns.resolving import play_on
from pbem.host.turns.starting import start_game
from pbem.runner.passes import run_pass
from pbem.store.models import AlertRow
from pbem.testing.playing import flat
from pbem.variants.policy import Policy
from pbem.variants.standard_values import settings_with
from pbem.variants.variant import Variant
from tests.support.clients import write_reply
from tests.support.command_line import pbem
from tests.support.shortcuts import READING

HOST = "games@example.org"
MODERATOR = "mod@example.org"
MONDAY = datetime(2027, 1, 4, 9, 0, tzinfo=UTC)
"""Games are due daily at 20:00 UTC unless a test says otherwise, so the first deadline is on Tuesday."""


def address_of(name):
    return name if "@" in name else f"{name.lower().replace(' ', '.')}@example.org"


@dataclass
class Clock:
    now: datetime = MONDAY

    def __call__(self):
        return self.now


@dataclass
class Sent:
    """A mail from the host. `"words" in mail` looks in its text, whatever the line breaks."""

    raw: bytes

    @cached_property
    def message(self):
        return message_from_bytes(self.raw, policy=READING)

    @cached_property
    def _head(self):
        return message_from_bytes(re.split(b"\r?\n\r?\n", self.raw, maxsplit=1)[0], policy=READING)

    @cached_property
    def to(self):
        return self._head["To"].addresses[0].addr_spec

    @cached_property
    def subject(self):
        """Without the code that a question has there."""
        return re.sub(r" \[[a-z2-7]{20}\]$", "", str(self._head["Subject"]))

    @cached_property
    def text(self):
        return self.message.get_body(("plain",)).get_content().replace("\r\n", "\n")

    @property
    def html(self):
        part = self.message.get_body(("html",))
        return part.get_content() if part else None

    @property
    def buttons(self):
        """Each button's words, without the # sign, and its link."""
        found = re.findall(r'<a [^>]*href="(mailto:[^"]*)"[^>]*>(.*?)</a>', self.html or "", re.DOTALL)
        return {unescape(re.sub("<[^>]*>|#", "", words)): unescape(link) for link, words in found}

    @property
    def attachments(self):
        return {
            part.get_filename(): part.get_payload(decode=True) for part in self.message.iter_attachments()
        }

    def __contains__(self, words):
        return words in flat(self.text)

    def __repr__(self):
        return f"<{self.subject} to {self.to}:\n{self.text}>"


def plain_mail(sender, text, subject="orders", to=HOST, date=MONDAY, **headers):
    """A fresh mail, not a reply. Write header names with _ for -."""
    message = EmailMessage(READING)
    message["From"], message["To"], message["Subject"] = address_of(sender), to, subject
    message["Date"], message["Message-ID"] = format_datetime(date), make_msgid(domain="example.net")
    for name, value in headers.items():
        del message[name.replace("_", "-")]
        message[name.replace("_", "-")] = value
    message.set_content(text)
    return message.as_bytes()


class Club:
    def __init__(self, home, database_url=None, settings="", clock=None):
        """`settings` is added to pbem.toml, right after the address under [mail]."""
        self.home, self.clock, self.database_url = home, clock or Clock(), database_url
        self.sent, self.game, self._dropped = [], "spring", 0
        self.host, self._results = None, b""
        home.mkdir(parents=True, exist_ok=True)
        self.configure(settings)

    def configure(self, settings):
        self.close()
        database = f'[database]\nurl = "{self.database_url}"\n' if self.database_url else ""
        (self.home / "pbem.toml").write_text(f'{database}[mail]\naddress = "{HOST}"\n{settings}\n')
        self.host = open_host(self.home, self.clock)

    def pass_checks(self):
        """From now on the provider vouches for every mail."""
        self.configure('provider = "mx.example.org"')
        self._results = b"Authentication-Results: mx.example.org; dmarc=pass header.from=example.org\r\n"

    def close(self):
        if self.host:
            self.host.__exit__()

    def new(
        self,
        kind="shoehunt",
        players=("alice", "bob", "carol"),
        *,
        name=None,
        start=True,
        values=None,
        **host,
    ):
        """A player is a name, or a name and a role. `host` is the variant's [host] table."""
        self.game = name or self.game
        roles = [(player, "player") if isinstance(player, str) else player for player in players]
        entrants = [Entrant(who, "" if "bot" in role else address_of(who), role) for who, role in roles]
        moderator, seed = host.pop("moderator", MODERATOR), host.pop("seed", 1)
        chosen = Policy.model_validate({"schedule": "daily 20:00", "timezone": "UTC"} | host)
        variant = replace(Variant(kind, settings_with(kind, values or {})), policy=chosen)
        with transaction(self.host) as tx:
            game = new_game(tx, self.game, variant, entrants, "terminal", moderator, seed)
            if start:
                start_game(game, vouch=True)
                play_on(game)
        return self.tick()

    def tick(self, **later):
        """Let time pass, make one pass, and return the mail that left."""
        self.clock.now += timedelta(**later)
        self.tally = run_pass(self.host)
        return self.collect()

    def collect(self):
        folder = self.home / "mail" / "out" / "new"
        left = [Sent(path.read_bytes()) for path in sorted(folder.iterdir())]
        shutil.rmtree(folder)
        folder.mkdir()
        self.sent += left
        return left

    def to_deadline(self, **after):
        self.clock.now = self.row().deadline
        return self.tick(**after)

    def mail_to(self, name, subject=""):
        return [mail for mail in self.sent if mail.to == address_of(name) and subject in mail.subject]

    def last(self, name, subject=""):
        return self.mail_to(name, subject)[-1]

    def drop(self, raw, arrived=None):
        """Put a message into the mailbox, without a pass."""
        self._dropped += 1
        path = self.home / "mail" / "in" / "new" / f"{self._dropped:06}"
        path.write_bytes(self._results + raw)
        os.utime(path, ((arrived or self.clock.now).timestamp(),) * 2)

    def write(self, name, *lines, to=None, date=None, **how):
        """The bytes of a reply, by default to the latest mail that this person has had that is no press."""
        if to is None:
            to = [
                mail for mail in self.mail_to(name) if not mail.subject.endswith(("press", "announcement"))
            ][-1]
        how = {"client": "thunderbird", "sender": address_of(name)} | how
        return write_reply(to.raw, lines, date=date or self.clock.now, **how)

    def reply(self, name, *lines, **how):
        """Reply a minute from now, and return the host's last answer to that person, if it made one."""
        self.clock.now += timedelta(minutes=1)
        return self.send(name, self.write(name, *lines, **how))

    def tap(self, name, words, mail=None, signature="Sent from my iPhone"):
        """Send the fresh mail that a button writes, by default one in this person's latest mail."""
        link = urlsplit((mail or self.last(name)).buttons[words])
        fields = {key: unquote(value) for key, value in (pair.split("=") for pair in link.query.split("&"))}
        self.clock.now += timedelta(minutes=1)
        text, to = f"{fields['body']}\n{signature}", unquote(link.path)
        return self.send(name, plain_mail(name, text, fields["subject"], to, self.clock.now))

    def send(self, name, raw):
        self.drop(raw)
        answers = [mail for mail in self.tick() if mail.to == address_of(name)]
        return answers[-1] if answers else None

    @contextmanager
    def locked(self, name=None):
        """The game, for a test that takes its own steps in it."""
        with transaction(self.host) as tx:
            yield (game := tx.lock(name or self.game))
            play_on(game)

    def row(self, game=None):
        with read_only(self.host) as tx:
            return tx.lock(game or self.game).row

    def seat(self, name, game=None):
        with read_only(self.host) as tx:
            return tx.lock(game or self.game).seat(name)

    def orders(self, name, game_name=None):
        with read_only(self.host) as tx:
            game = tx.lock(game_name or self.game)
            return [str(order) for order in game.orders(game.seat(name))]

    def rows(self, table, **where):
        with self.host.database.reading() as session:
            return session.query(table).filter_by(**where).order_by(table.id).all()

    def alerts(self):
        return [row.topic for row in self.rows(AlertRow, open=True)]

    def pbem(self, *words, stdin=b""):
        """Run a command in this home, on the simulated clock."""
        with mock.patch("pbem.host.core.wiring.real_clock", self.clock):
            return pbem("--home", self.home, *words, stdin=stdin)
