"""Which of a line's orders "every turn" and its like are said of. The labels are model-labelled."""

import pytest

from pbem.host.core import read_only
from pbem.host.players.reading import read
from tests.support.club import Club


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    club = Club(tmp_path_factory.mktemp("times"))
    club.new()
    yield club
    club.close()


def outcome(club, *lines):
    """The orders, or else the choices that are offered."""
    with read_only(club.host) as tx:
        game = tx.lock(club.game)
        reading = read(game, game.seat("alice"), lines).reading
    choices = ["; ".join(choice).upper() for mistake in reading.mistakes for choice in mistake.choices]
    assert not (reading.orders and choices)
    return choices or "; ".join(map(str, reading.orders)).upper()


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("Hire a servant. Friend Bob every turn.", "HIRE SERVANT; EVERY TURN FRIEND BOB"),
        ("Hire a servant; friend Bob next turn", "HIRE SERVANT; NEXT TURN FRIEND BOB"),
        ("Friend Bob every turn. Train myself.", "EVERY TURN FRIEND BOB; TRAIN SELF"),
        ("Friend Bob every turn, and train myself", "EVERY TURN FRIEND BOB; TRAIN SELF"),
        ("Friend Bob every turn. Train myself next turn.", "EVERY TURN FRIEND BOB; NEXT TURN TRAIN MYSELF"),
        ("Hi there. Friend Bob every turn. He has been good to me.", "EVERY TURN FRIEND BOB"),
        (
            "Train myself. Friend Bob or else friend Carol.",
            "TRAIN SELF; EITHER FRIEND BOB OR ELSE FRIEND CAROL",
        ),
        ("Friend Bob and Carol every turn", "EVERY TURN FRIEND BOB AND CAROL"),
        ("Friend Bob. Every turn.", "EVERY TURN FRIEND BOB"),
        ("Train myself. See you next turn!", "TRAIN SELF"),
        ("Train myself, see you next turn!", "TRAIN SELF"),
        ("Train myself and I'll write more next turn", "TRAIN SELF"),
        ("Hire a servant so I can shop next turn", "HIRE SERVANT"),
        ("Hire a servant, I'll be back next turn.", ["HIRE SERVANT"]),
        ("Hire a servant to use next turn", ["HIRE SERVANT", "NEXT TURN HIRE SERVANT"]),
        ("Next turn will be hard, so I'll train myself", "TRAIN SELF"),
        ("My income arrives next turn, so hire a servant then", ["HIRE SERVANT"]),
        ("In two turns, hire a servant.", ["HIRE SERVANT"]),
        ("My income arrives next turn. Hire a servant then.", ["HIRE SERVANT"]),
        ("Train myself, and from now on I'll friend Bob.", ["TRAIN SELF; FRIEND BOB"]),
        ("I'll hire a servant next turn, but friend Bob now.", ["FRIEND BOB"]),
        ("Friend Bob this time, and Carol next time.", ["FRIEND BOB"]),
        ("Friend Bob this turn and next turn.", ["FRIEND BOB; NEXT TURN FRIEND BOB"]),
        ("Friend Bob now, and again on turn 4.", ["FRIEND BOB; TURN 4 FRIEND BOB"]),
        ("Hire a servant on turn 4. Sorry, I mean turn 5.", ["TURN 4 HIRE A SERVANT"]),
        ("Friend Bob every turn. Actually no.", ["EVERY TURN FRIEND BOB"]),
        (
            "Train myself and friend Bob every turn",
            ["TRAIN SELF; EVERY TURN FRIEND BOB", "EVERY TURN TRAIN SELF; EVERY TURN FRIEND BOB"],
        ),
        (
            "Next turn friend Bob. Train myself.",
            ["NEXT TURN FRIEND BOB; TRAIN SELF", "NEXT TURN FRIEND BOB; NEXT TURN TRAIN SELF"],
        ),
    ],
)
def test_a_time_is_said_of_its_own_clause(table, typed, right):
    assert outcome(table, typed) == right


@pytest.mark.parametrize(
    "typed", ["Friend Bob now and friend Carol next turn", "Friend Bob this turn and Carol next turn"]
)
def test_orders_of_one_kind_can_be_for_two_turns(table, typed):
    assert outcome(table, typed)[0] == "FRIEND BOB; NEXT TURN FRIEND CAROL"


def test_a_vague_order_beside_an_else_is_asked_about(table):
    asked = outcome(
        table, "Friend Bob or else friend Carol. Hire a servant and buy an ordinary pair in shop A."
    )
    assert isinstance(asked, list) and "BUY S1" in asked[0]


def test_it_is_so_in_a_line_that_the_client_has_wrapped(table):
    lines = "Hire a servant for me please, and thank you very much. Friend Bob every", "turn."
    assert outcome(table, *lines) == "HIRE SERVANT; EVERY TURN FRIEND BOB"
