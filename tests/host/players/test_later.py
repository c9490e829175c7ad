"""Orders for later, sent by mail: EVERY TURN, TURN, ELSE, IF, AGAIN, STOP and the autopilot."""

import pytest

from pbem.engine.later import MOST_STANDING
from pbem.host.core import read_only
from pbem.store.models import StepRow
from tests.support.club import MODERATOR, plain_mail
from tests.support.keeping import contents, resume
from tests.support.moderating import run


def view(club, name="alice"):
    with read_only(club.host) as tx:
        game = tx.lock(club.game)
        return game.view(game.seat(name))


def own_pairs(club, name="alice"):
    """The unique pairs in the player's own shops, cheapest first."""
    seen = view(club, name)
    stock = [pair for shop in seen.shops if name in shop.keepers for pair in shop.stock if pair.unique]
    return [pair.id for pair in sorted(stock, key=lambda pair: pair.price)]


def turn(club):
    club.to_deadline()
    return club.last("alice", "report")


def test_a_repeated_order_is_filed_each_turn_until_its_last(hunt):
    receipt = hunt.reply(
        "alice", "EVERY TURN FRIEND bob UNTIL TURN 2", "TURN 3 ENEMY carol", "NEXT TURN HIRE S1"
    )
    assert "#EVERY TURN FRIEND bob UNTIL TURN 2" in receipt
    assert hunt.orders("alice") == ["FRIEND bob"]
    report = turn(hunt)
    assert hunt.orders("alice") == ["FRIEND bob", "HIRE S1"]
    assert "#FRIEND bob (every turn until turn 2)" in report
    assert "After wages you will have" in report
    assert not hunt.seat("alice").ready
    turn(hunt)
    assert hunt.orders("alice") == ["ENEMY carol"]
    turn(hunt)
    turn(hunt)
    assert (hunt.orders("alice"), hunt.seat("alice").later) == ([], None)


def test_the_record_holds_only_ordinary_orders(hunt):
    hunt.reply("alice", "NEXT TURN FRIEND bob")
    turn(hunt)
    turn(hunt)
    with hunt.host.database.reading() as session:
        played = session.query(StepRow).filter_by(turn=2).one().input
    assert played["orders"] == {"alice": [{"order": "friend", "player": "bob"}]}


def test_what_they_file_can_be_amended_for_one_turn_or_stopped(hunt):
    hunt.reply("alice", "EVERY TURN FRIEND bob", "EVERY TURN FRIEND carol")
    turn(hunt)
    hunt.reply("alice", "ENEMY bob", "CANCEL 2")
    assert hunt.orders("alice") == ["ENEMY bob"]
    turn(hunt)
    assert "Stopped: #EVERY TURN FRIEND bob" in hunt.reply("alice", "stop friend bob")
    assert hunt.orders("alice") == ["FRIEND carol"]
    hunt.reply("alice", "FRIEND carol")
    hunt.reply("alice", "STOP ALL")
    assert hunt.orders("alice") == ["FRIEND carol"]
    turn(hunt)
    assert hunt.orders("alice") == []


def test_else_takes_the_first_that_can_be_done_and_stops_with_the_reason(club):
    club.new(values={"money": {"start": 9000}})
    first, second = own_pairs(club)[:2]
    club.reply("alice", "HIRE S1", f"EVERY TURN BUY S1 {first} ELSE BUY S1 {second}")
    assert club.orders("alice") == ["HIRE S1", f"BUY S1 {first}"]
    turn(club)
    assert club.orders("alice") == [f"BUY S1 {second}"]
    report = turn(club)
    assert f"has stopped. {first} is out of stock" in report
    assert club.orders("alice") == []
    assert "has stopped" not in turn(club)


def test_an_order_that_must_wait_for_money_is_skipped_and_goes_on(club):
    club.new(values={"money": {"start": 0}})
    assert "Not this turn." in club.reply("alice", "EVERY TURN TRAIN SELF")
    turn(club)
    assert club.orders("alice") == ["TRAIN SELF"]


def test_if_waits_for_its_fact_and_is_then_used_up(hunt):
    money = view(hunt).money
    receipt = hunt.reply("alice", f"IF MONEY OVER {money} THEN FRIEND bob")
    assert (f"MONEY is {money:,}" in receipt, hunt.orders("alice")) == (True, [])
    turn(hunt)
    assert hunt.orders("alice") == ["FRIEND bob"]
    turn(hunt)
    assert hunt.orders("alice") == []
    assert "HENCHMEN (now 0)" in hunt.reply("alice", "HELP IF")


def test_nothing_is_suggested_that_they_would_spoil(club):
    club.new(players=("alice", "bob", "carol", ("robo", "bot")))
    club.reply("alice", "HIRE S1", f"NEXT TURN BUY S1 {own_pairs(club)[0]}")
    club.reply("bob", "FRIEND alice")
    assert "#SELL" not in turn(club)
    assert "You will have no" not in club.reply("alice", "SUGGESTED")
    assert "FRIEND bob" in club.orders("alice")
    club.reply("alice", "CLEAR ORDERS", "SUGGESTED")
    assert club.orders("alice")[-1].startswith("SELL")


def test_again_repeats_what_still_makes_sense(hunt):
    assert "You had no orders in the last turn" in hunt.reply("alice", "AGAIN")
    hunt.reply("alice", "TALENT attack", "HIRE S1", "SPY S1 bob", "FRIEND carol")
    turn(hunt)
    receipt = hunt.reply("alice", "again")
    assert hunt.orders("alice") == ["SPY S1 bob", "FRIEND carol"]
    assert "S1 already works for you" in receipt


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("friend bob every turn", "EVERY TURN FRIEND bob"),
        ("- Each turn, friend bob until turn 4.", "EVERY TURN FRIEND bob UNTIL TURN 4"),
        ("FRIEND bob until turn 4, please", "EVERY TURN FRIEND bob UNTIL TURN 4"),
        ("Turn 3: hire S1", "TURN 3 HIRE S1"),
        ("hire S1 on turn 3", "TURN 3 HIRE S1"),
        ("Hire S1 next turn", "NEXT TURN HIRE S1"),
        ("if my money is over 5,000, hire S1", "IF MONEY OVER 5000 THEN HIRE S1"),
        ("IF MONEY >= $5000 THEN HIRE S1", "IF MONEY AT LEAST 5000 THEN HIRE S1"),
        (
            "every turn if life under 5 then train self, otherwise friend bob",
            "EVERY TURN IF LIFE UNDER 5 THEN TRAIN SELF ELSE FRIEND bob",
        ),
    ],
)
def test_other_spellings(hunt, typed, kept):
    assert f"Orders for later ---------------- #{kept}" in hunt.reply("alice", typed)


def test_a_time_belongs_to_its_own_sentence(hunt):
    receipt = hunt.reply("alice", "Hire a servant. Friend bob every turn. See you next turn!")
    assert (hunt.orders("alice"), "EVERY TURN HIRE" in receipt) == (["HIRE S1", "FRIEND bob"], False)
    hunt.reply("bob", "Train myself and friend alice next turn")
    assert hunt.orders("bob") == []
    hunt.reply("bob", "1")
    assert hunt.orders("bob") == ["TRAIN SELF"]
    turn(hunt)
    assert (hunt.orders("alice"), hunt.orders("bob")) == (["FRIEND bob"], ["FRIEND alice"])


def test_orders_under_a_heading_are_for_its_turn(hunt):
    lines = [
        "Orders for next turn:",
        "FRIEND bob",
        "HIRE S1",
        "",
        "Next turn:",
        "SPY S1 bob",
        "Turn 4:",
        "SPY S1 bob",
        "READY",
    ]
    receipt = hunt.reply("alice", *lines)
    assert (hunt.orders("alice"), hunt.seat("alice").ready) == (["FRIEND bob", "HIRE S1"], True)
    assert "#NEXT TURN SPY S1 bob #TURN 4 SPY S1 bob" in receipt


def test_talk_with_the_same_verbs_stays_talk(hunt):
    talk = [
        "STOP",
        "Stop it",
        "If you dare",
        "Next turn will be fun",
        "TURN 1 ORDERS",
        "Agreed.",
        "Either way, thanks",
    ]
    receipt = hunt.reply("alice", *talk, "READY")
    assert ("Refused" in receipt, hunt.seat("alice").ready, hunt.seat("alice").later) == (False, True, None)
    hunt.reply(
        "alice", "SAY bob: Hello,", "Agreed.", "If you like, we can trade.", "Next turn I will know more."
    )
    assert "Agreed. If you like, we can trade. Next turn I will know more." in hunt.last("bob", "press")


def test_what_loops_contradicts_or_passes_a_limit_is_refused_with_the_reason(hunt):
    hunt.reply("alice", "EVERY TURN FRIEND bob")
    before = hunt.seat("alice").later
    for line, reason in {
        "EVERY TURN NEXT TURN HIRE S1": "could loop",
        "EVERY TURN AGAIN": "could loop",
        "EVERY TURN RESIGN": "Only the game's own orders",
        "TURN 4 ENEMY bob": "It contradicts #EVERY TURN FRIEND bob",
        "NEXT TURN HIRE S1 ELSE HIRE S1": "would never be reached",
        "HIRE S1 ELSE HIRE S2 ELSE HIRE S3 ELSE HIRE H1 ELSE HIRE H2": "4 orders at most",
        "TURN 500 HIRE S1": "100 turns ahead",
        "EVERY TURN FRIEND alice": "You cannot name yourself",
        "EVERY TURN FREIND carol": "Did you mean #EVERY TURN FRIEND carol",
        "EVREY TURN FRIEND carol": "Did you mean #EVERY TURN FRIEND carol",
        "IF LUCK OVER 3 THEN HIRE S1": "is no fact",
        "STOP HIRE S1": "No order for later starts",
        "AUTOPILOT UNTIL Smarch": "Smarch",
    }.items():
        assert reason in hunt.reply("alice", line, "READY"), line
        assert (hunt.seat("alice").later, hunt.seat("alice").ready) == (before, False), line
    many = [f"TURN {number} HIRE S1" for number in range(2, MOST_STANDING + 2)]
    assert f"#{many[-1]} Not done. You can have {MOST_STANDING}" in hunt.reply("alice", *many)


def test_check_and_a_mail_without_the_key_leave_nothing(hunt):
    assert "#EVERY TURN FRIEND bob" in hunt.reply("alice", "EVERY TURN FRIEND bob", "AUTOPILOT", "CHECK")
    hunt.send("alice", plain_mail("alice", "EVERY TURN FRIEND bob", date=hunt.clock.now))
    assert (hunt.seat("alice").later, hunt.orders("alice")) == (None, [])
    hunt.reply("alice", "CONFIRM")
    assert hunt.orders("alice") == ["FRIEND bob"]


def test_a_silent_player_is_still_reminded_counted_and_stood_in_for(club):
    club.new(missed_action="bot", missed_turns=1, reminders=["2h"])
    club.reply("alice", "EVERY TURN ENEMY bob")
    turn(club)
    club.to_deadline(hours=-1)
    assert "#ENEMY bob" in club.last("alice", "reminder")
    assert "alice owed" in run(club, "status", "spring")
    assert "No orders came from you for turn 2" in turn(club)
    assert "No orders came from alice" in club.last(MODERATOR, "digest")
    assert "a bot played for you" in turn(club)
    assert ("bob" in view(club).enemies, bool(view(club).staff)) == (True, True)


def test_ready_is_repeated_only_while_someone_sets_the_pace(hunt):
    hunt.reply("alice", "EVERY TURN READY")
    hunt.reply("bob", "EVERY TURN READY")
    hunt.reply("carol", "READY")
    hunt.tick(minutes=1)
    assert (hunt.row().turn, hunt.seat("alice").ready) == (1, True)
    hunt.reply("carol", "EVERY TURN READY")
    for _ in range(3):
        hunt.tick(minutes=1)
    assert hunt.row().turn == 2
    assert "would run on by itself" in hunt.last("alice", "report")


def test_a_player_who_is_away_for_five_turns_keeps_friends_and_goes_on_shopping(club):
    club.new(missed_action="remove", missed_turns=2)
    club.reply("alice", "FRIEND bob", "FRIEND carol")
    for name in ("bob", "carol"):
        club.reply(name, "EVERY TURN FRIEND alice")
    turn(club)
    answer = club.reply("alice", "AWAY 6 Jan TO 10 Jan")
    assert answer.text.index("AUTOPILOT") < answer.text.index("Your request")
    assert "is withdrawn" in club.tap("alice", "AUTOPILOT FROM 2027-01-06 UNTIL 2027-01-10")
    assert club.alerts() == []
    for _ in range(5):
        for name in ("bob", "carol"):
            club.reply(name, "READY")
        turn(club)
        assert view(club).friends == ("bob", "carol")
        assert "The autopilot played for alice" in club.last(MODERATOR, "digest")
    assert (view(club).found >= 3, club.seat("alice").missed) == (True, 0)
    assert not club.mail_to("alice", "reminder")
    turn(club)
    assert "The autopilot's time is up" in club.last("alice", "report")
    assert club.orders("alice") == []


def test_the_autopilot_fills_in_only_what_is_left_open(hunt):
    hunt.reply("alice", "AUTOPILOT")
    assert any(line.startswith("BUY S1") for line in hunt.orders("alice"))
    receipt = hunt.reply("alice", "HIRE SERVANT", "SPY S1 bob", "ENEMY carol", "TRAIN SELF TWICE")
    own = ["HIRE S1", "SPY S1 bob", "ENEMY carol", "TRAIN SELF TWICE"]
    assert set(own) < set(hunt.orders("alice"))
    assert not any(words in receipt for words in ("Refused", "will be dropped", "who will leave"))
    hunt.reply("alice", "Please turn off the autopilot")
    assert sorted(hunt.orders("alice")) == sorted(own)


def test_a_standing_ready_ends_with_the_autopilot(hunt):
    hunt.reply("alice", "AUTOPILOT UNTIL TURN 1", "EVERY TURN READY")
    hunt.reply("bob", "AUTOPILOT", "EVERY TURN READY")
    assert "#EVERY TURN READY has ended with it" in turn(hunt)
    assert (hunt.seat("alice").ready, hunt.seat("bob").ready) == (False, True)
    hunt.reply("bob", "AUTOPILOT OFF")
    assert not hunt.seat("bob").ready


def test_frozen_turns_run_again_with_what_an_expired_autopilot_had_filed(hunt):
    hunt.reply("alice", "AUTOPILOT UNTIL TURN 2")
    turn(hunt)
    filed = hunt.orders("alice")
    turn(hunt)
    for _ in range(2):
        run(hunt, "rollback", "spring")
    turn(hunt)
    assert hunt.orders("alice") == filed != []
    turn(hunt)
    assert hunt.seat("alice").missed == 0


def test_in_a_duel_a_prepared_move_waits_for_the_deadline_or_ready(club):
    club.new("duel", ("alice", "bob"))
    club.reply("bob", "DECK Hearth")
    assert "To play it now" in club.reply("alice", "AUTOPILOT")
    assert club.row().turn == 0
    club.to_deadline()
    assert club.row().turn == 1
    club.reply("alice", "EVERY TURN READY")
    for _ in range(4):
        while not club.seat("bob").awaited:
            assert club.seat("alice").ready
            club.tick(minutes=1)
        club.reply("bob", "PASS")
    assert (club.row().turn > 6, club.seat("alice").missed) == (True, 0)


def test_the_dungeon_plays_a_move_that_was_left_for_it_and_writes_no_story(club):
    club.new("dungeon", ("alice", ("gail", "gm bot")))
    club.reply("alice", "AUTOPILOT")
    for _ in range(3):
        before = club.row().turn
        club.to_deadline()
        assert club.row().turn > before
    with club.host.database.reading() as session:
        assert not [step for step in session.query(StepRow) if step.input.get("seat") == "alice"]
    club.reply("alice", "AUTOPILOT OFF")
    before = club.row().turn
    club.to_deadline()
    assert club.row().turn == before


def test_a_repeated_deed_waits_for_the_quest_and_the_party_hears_of_it(club):
    club.new("lostworlds", ("alice", "bob", "carol", ("gail", "gm")))
    assert "cannot be left for later" in club.reply("alice", "EVERY TURN VENTURE lore: I read on.")
    club.reply("alice", "SIGNUP Q1", "EVERY TURN VENTURE lore ELSE VENTURE endure ELSE VENTURE climb")
    for name in ("bob", "carol"):
        club.reply(name, "SIGNUP Q1")
    while not club.seat("alice").awaited:
        club.to_deadline()
    assert club.orders("alice")[0].startswith("VENTURE")
    assert view(club, "bob").party.intents["alice"].deed == "venture"
    story = ["Stop!", "If the rope holds, we cross.", "Again.", "Next turn of the stair, retreat.", "AGREE"]
    assert "Passed on to" in club.reply("bob", *story)
    assert club.seat("bob").later is None
    assert "cannot be left for later" in club.reply(
        "bob", "NEXT TURN SAY alice: Shall we?", "", "A secret plan."
    )
    assert not any(
        "secret plan" in mail for name in ("alice", "carol", "gail") for mail in club.mail_to(name)
    )


@pytest.fixture
def prepared(hunt):
    """At turn 2, with one order for each turn, one for this turn and one for the next."""
    hunt.reply("alice", "EVERY TURN FRIEND bob", "TURN 2 HIRE S1", "TURN 3 SPY S1 carol")
    turn(hunt)
    return hunt


def goes_on(club, bob="bob", name="alice"):
    assert club.orders(name) == [f"FRIEND {bob}", "HIRE S1"]
    club.tick()
    club.to_deadline()
    assert club.orders(name) == [f"FRIEND {bob}", "SPY S1 carol"]


def test_they_survive_a_restart(prepared):
    prepared.configure("")
    goes_on(prepared)


def test_they_survive_a_rollback(prepared):
    turn(prepared)
    run(prepared, "rollback", "spring")
    goes_on(prepared)
    assert prepared.seat("alice").missed == 1


def test_they_survive_two_rollbacks_and_a_cancelled_one_stays_so(prepared):
    turn(prepared)
    prepared.reply("alice", "CANCEL FRIEND bob")
    for _ in range(2):
        run(prepared, "rollback", "spring")
    turn(prepared)
    assert prepared.orders("alice") == ["FRIEND bob", "HIRE S1"]
    turn(prepared)
    assert prepared.orders("alice") == ["SPY S1 carol"]
    turn(prepared)
    assert prepared.orders("alice") == ["FRIEND bob"]


def test_they_survive_a_replacement_and_the_newcomer_sees_them(prepared):
    run(prepared, "replace", "spring", "alice", "zoe@example.org", "--vouch")
    prepared.tick()
    assert "#TURN 3 SPY S1 carol" in prepared.last("zoe", "report")
    goes_on(prepared)


def test_they_survive_an_export(prepared, move_to, tmp_path, other_url):
    run(prepared, "export", "spring", tmp_path / "spring.zip")
    with move_to(other_url) as new:
        new.new("tiny", ("x", "y"), name="other")
        new.game = "spring"
        run(new, "import", tmp_path / "spring.zip")
        resume(new)
        goes_on(new)


def test_they_survive_a_backup(prepared, move_to, tmp_path):
    run(prepared, "backup", tmp_path / "copy")
    with move_to() as new:
        run(new, "restore", tmp_path / "copy")
        resume(new)
        goes_on(new)


def test_forget_leaves_none_of_them(prepared):
    prepared.reply(
        "alice", "TURN 9 SELL A1 TO bob FOR 987654", "PROPOSE SELL A2 TO bob FOR 987653", "AUTOPILOT"
    )
    turn(prepared)
    assert "987654" in str(contents(prepared.host.database))
    run(prepared, "forget", "alice@example.org")
    assert "98765" not in str(contents(prepared.host.database, "outbox"))
    turn(prepared)
    assert prepared.orders("alice") == []


def test_the_moderator_can_enter_them(hunt):
    assert hunt.pbem("submit", "spring", "alice", "-", stdin=b"EVERY TURN FRIEND bob").status == 0
    turn(hunt)
    assert hunt.orders("alice") == ["FRIEND bob"]
