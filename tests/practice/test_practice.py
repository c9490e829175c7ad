"""A person plays against bots through standard input."""

import pytest

from pbem.engine.game import Ask, Pace
from pbem.games import KINDS, game_class
from tests.support.command_line import pbem
from tests.support.tiny import Tiny


def practise(typed, *words, kind="tiny"):
    ran = pbem("practice", kind, "--seed", 1, *words, stdin=typed.encode())
    assert ran.status == 0, ran.err
    return ran.out


@pytest.mark.parametrize(
    ("kind", "words"),
    [(kind, ()) for kind in KINDS] + [(kind, ("--gm",)) for kind in KINDS if game_class(kind).has_gm],
)
def test_any_game_can_be_practised(kind, words, tmp_path):
    out = practise("help\nrules\nhint\nauto 4\n", "--chronicle", tmp_path / "story.html", *words, kind=kind)
    assert out.count("Practice: receipt") >= 3
    assert "Refused\n---" not in out
    assert "You left after 0 turns" not in out
    assert "Practice: the chronicle" in (tmp_path / "story.html").read_text(encoding="utf-8")


def test_a_whole_game_is_played_by_typing():
    out = practise("bid 3\n\nBID 2\n.\nbid 1\r\n\r\n", "--name", "Zoë")
    assert [out.count(f"You paid {words}.") for words in ("3 coins", "2 coins", "1 coin")] == [1, 1, 1]
    assert "Zoë, turn 3> bid 1" in out
    assert "Practice: the end" in out
    assert "The game is over" in out
    assert out == practise("bid 3\n\nBID 2\n.\nbid 1\r\n\r\n", "--name", "Zoë")


def test_a_command_that_needs_mail_is_named_as_such():
    out = " ".join(practise("STATUS\n\nRESIGN\nSAY nobody: hello\n\nbid 2\n\n").split())
    assert "A practice game has no STATUS." in out
    assert "A practice game has no RESIGN or SAY." in out
    assert "You paid 2 coins." in out


def test_a_mistake_or_a_check_does_not_move_the_game_on():
    out = practise("bdi 3\n\nbid 99\nready\nbid 2\ncheck\n\n")
    for words in (
        "Did you mean #BID 3",
        "You have only 10 coins.",
        "Nothing was filed.",
        "You left after 0 turns.",
    ):
        assert words in " ".join(out.split())


def test_at_deadline_pace_orders_are_amended_until_ready(monkeypatch):
    monkeypatch.setattr(Tiny, "pace", Pace.DEADLINE)
    out = practise("bid 3\n\nbid 4\n\ncancel 1\n\nbid 5\n\nbid 6\ncheck\n\nready\n")
    assert "No longer on file: #BID 3" in out
    assert "No longer on file: #BID 4" in out
    assert "You paid 5 coins." in out
    assert "You left after 1 turn." in out


def test_an_immediate_order_is_taken_at_once_and_only_once():
    out = practise("shout: Going once\n\nbid 1\n\nbid 1\n\n")
    assert out.count("Taken at once") == out.count("#SHOUT") == 1


def test_auto_sends_what_the_hint_showed():
    before, after = practise("hint\nauto\n").split("> auto")
    hinted = before.split("AUTO sends it for you:")[1].split()[1]
    assert f"You paid {hinted} coin" in after


def test_help_and_rules_are_shown_and_quit_leaves():
    out = practise("help bid\nrules\nreport\nquit\nbid 1\n\n")
    assert out.count("Offer coins") == 2
    assert "Everyone starts with 10 coins" in out
    assert out.count("Practice: welcome") == 2
    assert "You left after 0 turns." in out


def test_the_last_lines_are_sent_at_the_end_of_input():
    assert "You paid 4 coins." in practise("bid 4")


def test_a_move_that_cannot_be_timed_out_is_asked_for_again(monkeypatch):
    monkeypatch.setattr(
        Tiny, "asks", lambda self, state: [Ask(str(state.round), s, True, False) for s in state.coins]
    )
    out = practise("ready\nbid 2\n\n")
    assert out.index("cannot go on without your move") < out.index("You paid 2 coins.")


def test_bad_options_get_a_sentence():
    assert "has no GM" in pbem("practice", "tiny", "--gm").err
    assert "cannot be a player's name" in pbem("practice", "--rules", "tiny", "--name", " ").err
    assert "Did you mean tiny" in pbem("practice", "tini").err
    assert pbem("practice", "tiny", "--rules", "other").status == 2


def test_a_level_changes_the_rivals_and_an_unknown_one_is_refused():
    easy, hard = (practise("auto 3\n", "--level", level, kind="shoehunt") for level in ("easy", "hard"))
    assert easy != hard
    assert "play hard or easy, not 'mad'" in pbem("practice", "shoehunt", "--level", "mad").err
