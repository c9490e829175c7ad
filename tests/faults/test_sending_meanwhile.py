"""In a burst, mail leaves while turns are resolved."""

import threading
from collections import Counter

import pytest

from pbem.host import passes
from pbem.host.deliveries import note_outage
from pbem.mail.transport import Deferred, Rejected
from pbem.store.models import Delivery, GameRow, OutgoingRow

GAMES = 5


@pytest.mark.parametrize(
    "trouble",
    [None, Rejected("No such user."), Deferred("Down.", everyone=True)],
    ids=["none", "rejected", "outage"],
)
def test_each_report_leaves_once_whatever_the_server_says(club, monkeypatch, trouble):
    for number in range(GAMES):
        club.new("tiny", ("alice", "bob"), name=f"burst {number}", moderator=None, reminders=())
    # One game a round, so that the last one's reports are sent beside it.
    monkeypatch.setattr(passes, "BURST", 2)
    monkeypatch.setattr(passes, "SLICE", 1e-9)
    monkeypatch.setattr(passes.sending, "monotonic", lambda: 0)
    send, beside = club.host.sender.send, []

    def watched(*message):
        if threading.current_thread() is not threading.main_thread():
            beside.append(message)
            if trouble and len(beside) == 2:
                raise trouble
        send(*message)

    monkeypatch.setattr(club.host.sender, "send", watched)
    left = club.to_deadline()
    assert club.tally.troubles == ([trouble] if isinstance(trouble, Deferred) else [])
    left += club.tick(minutes=1)
    refused = int(isinstance(trouble, Rejected))
    assert len(beside) >= 2
    assert list(Counter((mail.to, mail.subject) for mail in left).values()) == [1] * (2 * GAMES - refused)
    assert len(club.rows(OutgoingRow, delivery=Delivery.FAILED)) == refused
    assert club.rows(OutgoingRow, delivery=Delivery.QUEUED) == []
    assert [club.row(f"burst {number}").turn for number in range(GAMES)] == [1] * GAMES


def test_one_outage_does_not_stop_the_mail_for_the_rest_of_a_burst(club, monkeypatch):
    for number in range(GAMES):
        club.new("tiny", ("alice", "bob"), name=f"burst {number}", moderator=None, reminders=())
    note_outage(club.host, Deferred("Down.", everyone=True))
    monkeypatch.setattr(passes, "BURST", 1)
    monkeypatch.setattr(passes, "SLICE", 1e-9)
    monkeypatch.setattr(passes.sending, "monotonic", lambda: 0)
    send, turns_run = club.host.sender.send, []

    def watched(*message):
        turns_run.append(sum(game.turn for game in club.rows(GameRow)))
        send(*message)

    monkeypatch.setattr(club.host.sender, "send", watched)
    assert len(club.to_deadline()) == 2 * GAMES
    assert turns_run[0] == 1
