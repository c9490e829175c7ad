"""One or two lines for each way in which people write an order, and the talk that looks most like it."""

import pytest

from pbem.engine.later_commands import later_names
from pbem.engine.later_lines import add_later_commands
from pbem.engine.orders import Story
from pbem.engine.reading import read_orders
from pbem.host.players.commands import COMMANDS
from tests.games import test_partly_understood as stories
from tests.games.duel import test_plain_words as duel
from tests.games.duel.test_cards import GAME, position
from tests.plain_words.test_reader import filed, hunt

SUMMONING = position(GAME, "alice starts", "alice hand Coquette, Lady's Maid, Midnight Tryst, Deep Kiss")


def in_story(kind, text):
    """Its orders, without their prose."""
    orders = stories.read(kind, text).orders
    return "; ".join(str(order).partition(":")[0] for order in orders if not isinstance(order, Story))


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("Friend both Bob and Carol", "FRIEND bob; FRIEND carol"),
        ("Ask Bob to be my friend", "FRIEND bob"),
        ("Have everyone except Bob as friends", "FRIEND carol; FRIEND dave"),
        ("Tell S1 to spy on Bob to see if he has {U}", "SPY S1 bob"),
        ("S1 go to shop A and get {U}", "BUY S1 {U}"),
        ("The {UNAME} is fine, buy it", "BUY S1 {U}"),
        ("Buy {U} and {M}, hiring a second man to do it", "HIRE S2; BUY S1 {U}; BUY S2 {M}"),
        ("Drop Bob, make the other two my friends", "FRIEND carol; FRIEND dave"),
        ("Friend Bob and Carol like Dave said", "-"),
        ("Take Bob off my friends list", "-"),
        ("Let my friendship with Bob lapse", "-"),
        ("Hi! First go at this. I'll hire one servant.", "HIRE S2"),
        ("Hire two staff", "HIRE S2; HIRE S3"),
        ("New servant buys {M}", "BUY S2 {M}"),
        ("Drop the price on {M} to 140 and try again", "SELL {M} FOR 140"),
        *((talk, "-") for talk in ("Someone is spying on Bob", "Paying for {U} hurts", "Watch out Bob")),
        *((talk, "-") for talk in ("I'll rob Bob another time", "I'll keep {U}", "{U} is fine but pricey")),
        *((talk, "-") for talk in ("Friends like Bob, who needs enemies", "I sold {M} for 140")),
    ],
)
def test_in_a_hunt(typed, right):
    assert filed(typed) == right.format(**hunt("S1", "H1")[2])


@pytest.mark.parametrize(("word", "best"), [("cheapest", min), ("most expensive", max)])
def test_a_pair_is_named_by_its_price(word, best):
    prices = {pair.id: pair.price for pair in hunt("S1", "H1")[1].pairs.values() if pair.id.startswith("AX")}
    assert filed(f"Buy the {word} ordinary pair in shop A") == f"BUY S1 {best(prices, key=prices.get)}"


def test_one_of_the_lads_is_one():
    assert filed("Send one of the lads for {U}", staff=("S1", "S2")) == "BUY S1 A1"


def test_a_request_for_the_rules_plays_no_card_of_that_name():
    view = GAME.view(position(GAME, "alice starts", "alice hand House Rules"), "alice")
    reading = read_orders(["Send me the rules with all the cards"], GAME.grammar(view, COMMANDS))
    assert list(map(str, reading.orders)) == ["RULES"]


def test_a_request_in_two_wordings_is_made_once():
    grammar = GAME.grammar(GAME.view(SUMMONING, "alice"), COMMANDS)
    assert list(map(str, read_orders(["what orders are there? send the help"], grammar).orders)) == ["HELP"]


def test_stop_may_be_a_move_and_no_command():
    grammar = GAME.grammar(GAME.view(duel.ANSWERING, "bob"))
    add_later_commands(grammar, later_names((), (), ()))
    reading = read_orders(["stop the kiss with my counter"], grammar)
    assert list(map(str, reading.orders)) == ["CAST Cold Shower ON 1"]


def test_a_price_is_not_taken_for_the_pair_that_costs_as_much():
    price = hunt("S1", "H1")[1].pairs["A1"].price
    assert filed(f"Buy {{M}}, then sell it at {price}") == f"BUY S1 AX1; SELL AX1 FOR {price}"


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("One reminder a day please", "SET REMINDERS daily"),
        ("Remind me once a day", "SET REMINDERS daily"),
        ("No more reminders, please", "SET REMINDERS off"),
        ("Send my mail as plain text", "SET FORMAT text"),
        ("Can you send me the rules with all the cards", "RULES"),
        ("The 8 suggested orders look fine", "SUGGESTED"),
        ("Tell the gazette Bob is broke", "RUMOUR: Bob is broke"),
        ("Rumour - Bob is broke. That should hide my theft", ""),
        ("Send Bob a message: hello", "SAY bob: hello"),
        ("I'm done with Sofia", ""),
        ("Spread the word in the gazette that Bob snores", "RUMOUR: Bob snores"),
        *(
            (talk, "")
            for talk in ("One reminder a day is too many", "I get no reminders", "Remind me on Monday")
        ),
        *((talk, "") for talk in ("Don't stop the reminders", "The shop list is huge", "I love the rules")),
        ("Tell the gazette about my shoes", ""),
        ("Tell everyone out of character I'm off", "SAY ALL: I'm off"),
    ],
)
def test_to_the_host(typed, right):
    assert "; ".join(map(str, stories.read("shoehunt", typed).orders)) == right


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("tap M1-M3", "TAP M1, M2, M3"),
        ("Summon Coquette, tapping M1 to pay for her", "TAP M1; SUMMON Coquette"),
        ("Hit M6 with Deep Kiss after tapping M2", "TAP M2; CAST Deep Kiss ON M6"),
        ("Cast Midnight Tryst on M6, tapping M1", "CAST Midnight Tryst ON M6 USING M1"),
        ("Use Deep Kiss to dazzle M6", "CAST Deep Kiss ON M6"),
        ("Summon Coquette and attach Lady's Maid to her", "SUMMON Coquette; SUMMON Lady's Maid ON V1"),
        ("Summon Coquette, and Lady's Maid on her own", "SUMMON Coquette; SUMMON Lady's Maid"),
        ("I'll spend 2 on a Coquette", "SUMMON Coquette"),
        *(
            (talk, "")
            for talk in ("Save Deep Kiss for M6", "Here goes nothing", "Coquette and Lady's Maid, ooh la la")
        ),
    ],
)
def test_in_a_plan(typed, right):
    assert duel.read(SUMMONING, "alice", typed) == right


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("Counter the Deep Kiss", "CAST Cold Shower ON 1"),
        ("Cancel her spell", "CAST Cold Shower ON 1"),
        ("cancel step 1 with Cold Shower", "CAST Cold Shower ON 1"),
        ("Block the first attack", "BLOCK V2 2"),
        ("I've got nothing, pass", "PASS"),
        ("Auto pass when I can't do anything", "AUTO PASS"),
        *((talk, "") for talk in ("Stop it!", "I'll keep my counter", "Coquette is in the way")),
    ],
)
def test_in_an_answer(typed, right):
    assert duel.read(duel.ANSWERING, "bob", typed) == right


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("My best skill is fencing at D10", "SKILL D10 fencing"),
        ("skills: archery d10, a pet ferret d8", "SKILL D10 archery; SKILL D8 a pet ferret"),
        ("I'll take juggling at d8", "SKILL D8 juggling"),
        ("I'd like the genre to be pirate comedy", "GENRE: pirate comedy"),
        ("My limits are no spiders and no gore", "LIMITS: no spiders and no gore"),
        ("No ghosts please, that's a hard limit for me", "LIMITS: No ghosts"),
        *((talk, talk) for talk in ("Give me 10 minutes", "A d10 skill sounds strong", "I'll be in London")),
        ("My limits are no ghosts, and in private I can say why", ""),
        ("Born Flirt is basically me", "Born Flirt is basically me"),
    ],
)
def test_on_a_sheet(typed, right):
    game, _ = stories.seat_in("dungeon")
    grammar = game.grammar(stories.table_of(game, 1).view("alice"))
    assert "; ".join(map(str, read_orders([typed], grammar).orders)) == right


@pytest.mark.parametrize(
    ("kind", "typed", "right"),
    [
        ("dungeon", "I crack the whip at him, might vs control", "ROLL might AGAINST control WITH whip"),
        ("dungeon", "I threaten him: wits against might", "ROLL wits AGAINST might THREATEN"),
        ("dungeon", "I drop my whip, might against might", ""),
        ("dungeon", "I tease him, charm against wits", ""),
        ("dungeon", "Roll charm against wits, just to check the odds", "ROLL charm AGAINST wits; CHECK"),
        ("dungeon", "screw it, all in", "ALL IN"),
        ("dungeon", "I take it all in.", ""),
        ("lostworlds", "I sneak across the dunes", "VENTURE sneak"),
        ("lostworlds", "She goes on tiptoe all the way (sneak)", "VENTURE sneak"),
        ("lostworlds", "The sun is low over the sand.\nI sneak across the dunes", ""),
        ("lostworlds", "I sneak a glance at the dunes", ""),
        ("lostworlds", "I track my steps on my phone", ""),
        ("lostworlds", "It's going to be a long sneak for somebody", ""),
    ],
)
def test_in_a_story(kind, typed, right):
    assert in_story(kind, typed) == right
