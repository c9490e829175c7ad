"""Orders that are wrapped in other words, and the talk that looks most like each. The labels are model-labelled."""

import pytest

from pbem.host.core import read_only
from pbem.host.players.reading import read
from tests.games.duel import test_plain_words as duel
from tests.games.duel.test_cards import GAME, position
from tests.plain_words.test_kinds import in_story
from tests.plain_words.test_reader import filed
from tests.plain_words.test_reader import hunt as hunt_with
from tests.support.club import Club

PLANNING = position(GAME, "alice starts", "alice hand Coquette, Deep Kiss, Whip Lash")


def talk(*lines, means=""):
    return [(line, means) for line in lines]


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    club = Club(tmp_path_factory.mktemp("wordy"))
    club.new("shoehunt", ["alice", "bob", "carol"], name="hunt")
    club.new("dungeon", [("gail", "gm"), "alice"], name="dungeon")
    club.new("lostworlds", [("gail", "gm"), "alice", "bob", "carol"], name="worlds")
    yield club
    club.close()


def by_host(club, name, typed):
    """What alice's line orders, with the host's own commands."""
    with read_only(club.host) as tx:
        game = tx.lock(name)
        orders = read(game, game.seat("alice"), [typed]).reading.orders
    return "; ".join(str(order) for order in orders if order.tag != "story")


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("Offer Bob my hand in friendship", "FRIEND bob"),
        ("Could you ask Bob if he'll be my friend?", "FRIEND bob"),
        ("Can S1 grab {U} for me?", "BUY S1 {U}"),
        ("Knock {M} down to 140 quid", "SELL {M} FOR 140"),
        ("Train S1 to be more discreet", "TRAIN S1"),
        ("Rob Bob's house with S1 and take the {UNAME}", "ROB S1 bob"),
        ("Find out if Bob has {U}", "SPY S1 bob"),
        *talk("I want out of the friendship with Bob", "My friend Bob talked me into this", means="-"),
        *talk("Three friends, more than I have in real life", "Let Bob have my {U}", means="-"),
        *talk("Teach S1 to be more persuasive", "Make me a bruiser", "Rob Bob if he will be away", means="-"),
        *talk("Ask the maximum for {M}", "Get Sofia to go back to wanting {U}", means="-"),
    ],
)
def test_in_a_hunt(typed, right):
    names = hunt_with("S1", "H1")[2]
    assert filed(typed) == right.format(**names)


def test_an_amount_is_given_as_a_multiple_of_the_price():
    price = hunt_with("S1", "H1")[1].pairs["AX1"].price
    assert filed("Sell {M} at three times what it cost") == f"SELL AX1 FOR {3 * price}"
    assert filed("Sell {M} at 2.5 times the price") == f"SELL AX1 FOR {5 * price // 2}"
    assert filed("{M} cost twice what I paid") == "-"


def test_another_hire_beside_one_on_file_is_asked_about(hunt):
    hunt.reply("alice", "Hire a servant")
    assert "HIRE S2" not in hunt.reply("alice", "Hire a servant")
    assert "HIRE S2" in hunt.reply("alice", "Hire a second servant and have him spy on bob")
    assert "SPY" not in str(hunt.seat("alice").orders).upper()
    answer = hunt.reply("alice", "yes")
    assert all(line in answer for line in ("HIRE S1", "HIRE S2", "SPY S2 bob"))
    assert "HIRE S3" not in hunt.reply("alice", "Hire a servant", "Hire another servant")


def test_each_choice_sells_the_pair_that_it_buys(tables):
    with read_only(tables.host) as tx:
        game = tx.lock("hunt")
        seat = game.seat("alice")
        [asked] = read(game, seat, ["Buy an ordinary pair in shop A and sell it for 300"]).reading.mistakes
    assert len(asked.choices) > 1
    assert all(buy.split()[2] == sell.split()[1] for buy, sell in asked.choices)


def test_a_later_remark_says_who_goes():
    assert filed("I'd like {U}, S2 can fetch them", staff=("S1", "S2")) == "BUY S2 A1"
    assert filed("{U} for me, S2 to do the legwork", staff=("S1", "S2")) == "-"


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("Max out PHY and DEX, 6 in PER, and 4 for INT and CHR", "STATS PHY 8 DEX 8 PER 6 INT 4 CHR 4"),
        ("What would happen if I hired S1? Just a dry run.", "HIRE S1; CHECK"),
        ("All seven look good, do those", "SUGGESTED"),
        ("Mind sending over the full rulebook? I like to read in the bath", "RULES"),
        ("Kindly send me a list of all the orders I may give", "HELP"),
        ("How does robbing work? Send me the help on it.", "HELP ROB"),
        ("What orders do you have on file for me?", "STATUS"),
        ("That's everything, ready for the next turn", "READY"),
        ("Gazette item: Bob snores", "RUMOUR: Bob snores"),
        ('Put in the gazette: "Bob snores"', "RUMOUR: Bob snores"),
        ("Start a rumour that Bob snores and Carol knows", "RUMOUR: Bob snores and Carol knows"),
        ("Friend Bob from now on, every single turn.", "EVERY TURN Friend Bob"),
        ("Play for me until I'm back on Monday", "AUTOPILOT ON UNTIL Monday"),
        ("Autopilot for me until further notice, exams", "AUTOPILOT"),
        *talk("What would happen if I hired S1?", "I want to check the rules first", "Send Bob the rules"),
        *talk("I need the help of a servant", "What orders did Bob give?", "From the gazette: Bob snores"),
        ("Next turn that Bob is getting a spy", ""),
        *talk("The gazette: what a rag", "Start a rumour that Bob snores and I can rob him in peace"),
    ],
)
def test_to_the_host(tables, typed, right):
    assert by_host(tables, "hunt", typed) == right


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("Tap 1, 2 and 3", "TAP M1, M2, M3"),
        ("M1 can give me an energy", "TAP M1"),
        ("cancel my standing answers", "AUTO OFF"),
        ("M1 can give me a hand", ""),
        ("kiss M6", "CAST Deep Kiss ON M6"),
        ("shield M1", "CAST Whip Lash ON M1"),
        ("Spend my 3 energy on the Coquette", "SUMMON Coquette"),
        ("Hold the kiss for later, just play Coquette", "SUMMON Coquette"),
        *talk("Save M1 and summon Coquette", "Coquette sounds fun"),
        *talk("Tap 3", "Reserve Deep Kiss for M6", "Funny Deep Kiss on M6", "Come on M6"),
    ],
)
def test_in_a_plan(typed, right):
    assert duel.read(PLANNING, "alice", typed) == right


@pytest.mark.parametrize(
    ("name", "typed", "right"),
    [
        (
            "dungeon",
            "Skills: art d10, chess and lying at d8",
            "SKILL D10 art; SKILL D8 chess; SKILL D8 lying",
        ),
        ("dungeon", "Backstory for my sheet: a retired tax inspector", "ABOUT: a retired tax inspector"),
        ("dungeon", "Add no leeches to our limits", "LIMITS: no leeches"),
        ("dungeon", "No spiders please, put that down as a limit", "LIMITS: No spiders"),
        ("dungeon", "I take cold showers myself, as it happens", ""),
        ("worlds", "I want to be an Archivist with Polyglot", "CALLING Archivist; TALENT Polyglot"),
        ("worlds", "I'd rather be a Burglar than a Corsair", "CALLING Burglar"),
        ("worlds", "I vote for the one with the nice view", ""),
        ("worlds", "Jot down for my eyes only: Bob lies", "NOTE: Bob lies"),
        ("worlds", "Stop emailing me for a while, I'm busy", "REST"),
        ("worlds", "Note privately that Bob lies", "NOTE: Bob lies"),
        ("worlds", "Out of character to the others: I'm away Thursday", "OOC: I'm away Thursday"),
        ("worlds", "Out of character, tell Bob I am slow", "SAY bob: I am slow"),
        ("worlds", "Throw a d6 to see who cooks", "DICE d6: to see who cooks"),
        ("worlds", "Roll two six-sided dice for me", "DICE 2d6"),
        ("worlds", "Let the autopilot run my hero while I'm travelling", "AUTOPILOT"),
        ("worlds", "Can I have the story so far? I've lost the thread.", "STORY"),
        *(("worlds", line, "") for line in ("Take note: the ice is thin", "Note that the ice is thin")),
        *(("worlds", line, "") for line in ("Throw a d6 to the dog", "Unsay my last message, it was a slip")),
    ],
)
def test_at_a_story_table(tables, name, typed, right):
    assert by_host(tables, name, typed) == right


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        *talk("name ideas welcome", "name tbd", "Name coming soon", "name will follow tomorrow"),
        *[
            (f"name {name}", f"NAME {name}")
            for name in ("vera quill", "vera the bold", "Will Hope", "The Rose")
        ],
        ("My name is Will Hope", "NAME Will Hope"),
        ("NAME coming soon", "NAME coming soon"),
    ],
)
def test_a_remark_about_a_name_is_no_name(tables, typed, right):
    assert by_host(tables, "dungeon", typed) == right


def test_a_hero_is_renamed_with_a_word_of_the_old_name(tables):
    tables.game = "worlds"
    tables.reply("alice", "HERO Quill Juniper")
    tables.to_deadline(minutes=10)
    assert by_host(tables, "worlds", "Rename my hero to Quill Foxglove") == "HERO Quill Foxglove"
    assert by_host(tables, "worlds", "Call me Ishmael") == ""


@pytest.mark.parametrize(
    ("kind", "typed", "right"),
    [
        ("lostworlds", "Sneak across the dunes", "VENTURE sneak"),
        ("lostworlds", "Just grit my teeth and endure the heat to get across", "VENTURE endure"),
        ("lostworlds", "Use craft to look for secrets", "EXPLORE craft"),
        ("lostworlds", "Sneak up the hill and have a look round for clues", ""),
        ("lostworlds", "Sneak up to see what we can learn", "EXPLORE sneak"),
        ("lostworlds", "Try sneaking, even if it's only one die", "VENTURE sneak"),
        ("dungeon", "Set sexy to the max", "SEXY D12"),
        ("lostworlds", "Sneak aboard, everyone", ""),
        ("lostworlds", "Bob can sneak to get us past", ""),
        ("dungeon", "Crack the whip! Might versus control.", ""),
        (
            "dungeon",
            "What are my odds for wits against charm? Don't roll yet.",
            "ROLL wits AGAINST charm; CHECK",
        ),
    ],
)
def test_in_a_story(kind, typed, right):
    assert in_story(kind, typed) == right
