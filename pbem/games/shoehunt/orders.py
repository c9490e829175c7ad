"""What a player can write."""

from typing import Annotated, ClassVar

from pbem.engine.fields import Choice, Name, Number, Several
from pbem.engine.names import SeatName
from pbem.engine.orders import Order
from pbem.games.shoehunt.state import STATS

KILLER, LOOKOUT = "KILLER", "LOOKOUT"

_Player = Annotated[SeatName, Name("player")]
_Pair = Annotated[str, Name("pair")]
_Price = Annotated[int, Number(units=("SOF", "Sofiard", "Sofiards"))]
_SPLIT = Several(
    Choice(*STATS, sort="characteristic"), Number(-999, 999), shown="PHY n INT n CHR n PER n DEX n", joint=" "
)


class Stats(Order):
    """On turn 1, split your points among the five characteristics, named in any order."""

    syntax = ("STATS {split}",)
    examples = ("STATS PHY 7 INT 5 CHR 6 PER 6 DEX 6",)
    verbs = "split, spread"
    small_words = "stat point characteristic board else leave"
    verbless = True
    split: Annotated[tuple[tuple[str, int], ...], _SPLIT]


class Talent(Order):
    """On turn 1, pick the one skill that has no malus: seduction, attack, discretion, persuasion or defense."""

    syntax = ("TALENT {skill}",)
    examples = ("TALENT persuasion",)
    verbs = (
        "specialise, specialize, specialty, speciality, good at, best at, excel, focus, expert, gifted, "
        "talent should be, strong suit, forte, major in, master"
    )
    small_words = "skill switch change swap"
    verbless = True
    skill: Annotated[str, Name("skill")]


class Relation(Order):
    shared_key = "relation"
    one_per = ("player",)
    player: _Player


class Friend(Relation):
    """Offer friendship for this turn. If it is returned, each of you may buy in the other's shops."""

    syntax = ("FRIEND {player}",)
    examples = ("FRIEND bob",)
    verbs = (
        "befriend, friendship, ally, alliance, renew, make peace, make up with, friendly, team up, buddy "
        "up, pal, reach out, buddy, buddies, allies, mates, keep sweet, make nice, get along, olive branch, "
        "cosy up, cozy up, partner up, chum, chums, pair up, join forces, side with, good terms, get on side, "
        "offer hand, extend hand, chummy, pally, pal up"
    )
    small_words = (
        "with to offer offering stay staying remain become extend request accept return continue carry "
        "being add hand of olive branch sweet good ask invite name naming mark count list propose reciprocate "
        "form best close agree confirm sign"
    )


class Enemy(Relation):
    """Make an enemy, who is told so. It lasts until you both send FRIEND in the same turn."""

    syntax = ("ENEMY {player}",)
    examples = ("ENEMY carol",)
    verbs = "declare war, war, foe, feud, hostile"
    small_words = "with to declare declaring become mark name sworn"


class Hire(Order):
    """Fill a place on your staff. SERVANT or HENCHMAN takes the first that is empty. He can work at once."""

    syntax = ("HIRE {place}",)
    examples = ("HIRE S1", "HIRE H2", "HIRE SERVANT")
    verbs = (
        "employ, recruit, take on, engage, get, add, need, want, would like, bring in, bring on, sign up, "
        "spend, take, find, appoint, enlist, have, would love, fill, pay for"
    )
    small_words = (
        "second third additional place slot payroll member household house team pair hired fresh full"
    )
    goes_first = True
    verbless = True
    one_per = ("place",)
    place: Annotated[str, Name("place")]


class Dismiss(Order):
    """Send an employee away unpaid. You can fill his place in the same turn."""

    syntax = ("DISMISS {employee}",)
    examples = ("DISMISS S1",)
    verbs = (
        "fire, sack, let go, get rid of, lay off, send away, send packing, is fired, is sacked, is dismissed, "
        "kick out, throw out, boot, show door, discharge"
    )
    one_per = ("employee",)
    employee: Annotated[str, Name("employee")]


class Errand(Order):
    """A servant runs one a turn."""

    shared_key = "errand"
    one_per = ("servant",)
    any_will_do = ("servant",)
    servant: Annotated[str, Name("servant")]


class BuyFrom(Errand):
    """Send a servant to buy a pair from a player, who must send the matching SELL in the same turn."""

    syntax = ("BUY {servant} {pair} FROM {player} FOR {price}",)
    examples = ("BUY S1 A3 FROM bob FOR 900",)
    verbs = (
        "purchase, get, grab, fetch, pick up, snap up, acquire, order, take, want, would like, go for, shop"
        " for, bid, pay, offer, give"
    )
    small_words = "pair shoe shop store price to"
    pair: _Pair
    player: _Player
    price: _Price


class Buy(Errand):
    """Send a servant to buy a pair, by id or name, from its shop. If he may visit more shops, name a pair in each."""

    syntax = ("BUY {servant} {pairs}",)
    examples = ("BUY S1 A3",)
    verbs = (
        "purchase, get, grab, fetch, pick up, snap up, acquire, order, take, want, would like, go for, shop"
        " for, splash out, bring, collect, send for, spend on, fancy, nab, snag, bag, secure, obtain, procure, "
        "splurge on, invest in, go after, pay for, snatch up, scoop up, stock up"
    )
    small_words = (
        "pair shoe shop store price shopping off run errand list pop nip visit trot hurry dash round job task "
        "stock home model full left carry"
    )
    verbless = True
    pairs: Annotated[tuple[str, ...], Several(Name("pair"), shown="pair")]


class Rob(Errand):
    """Send a servant to steal money and a unique pair from a rival's house."""

    syntax = ("ROB {servant} {player}",)
    examples = ("ROB S2 bob",)
    verbs = (
        "steal, burgle, burglarize, burglarise, raid, break into, loot, thieve, nick, pinch, swipe, "
        "ransack, burglary, break in, rip off, plunder, pilfer, filch, heist, robbery, theft, turn over, clean out"
    )
    small_words = (
        "house home place money cash shoe from collection wardrobe closet errand job run pair {pair}"
    )
    player: _Player


class Spy(Errand):
    """Send a servant to see a rival's shoes, friends and enemies. He is never noticed."""

    syntax = ("SPY {servant} {player}",)
    examples = ("SPY S3 bob",)
    verbs = (
        "snoop, scout, watch, investigate, keep an eye, check on, check out, peek, surveil, find out, see what "
        "has, see what got, see what owns, have look, take look, look into, tail, keep tabs, nose around, poke "
        "around, sniff around, look around, look round, case, recce, reconnoitre, observe, check what, learn "
        "what, inspect, go see, go check, send see, send check, dig up, surveillance, eavesdrop, shadow"
    )
    small_words = (
        "house home place shoe around round what has got owns is collection wardrobe closet errand job duty "
        "mission she he which pair holding hiding bought been buying {pair}"
    )
    player: _Player


class SellTo(Order):
    """Sell a pair to a player, who must send the matching BUY in the same turn. It takes no servant."""

    syntax = ("SELL {pair} TO {player} FOR {price}",)
    examples = ("SELL A3 TO alice FOR 900",)
    verbs = "offer, flog, pitch, ask, charge, let have, give, trade"
    small_words = "pair shoe price sale off"
    one_per = ("pair",)
    pair: _Pair
    player: _Player
    price: _Price


class Sell(Order):
    """Offer an ordinary pair to this turn's visitor. It may be one that you buy this turn."""

    syntax = ("SELL {pair} FOR {price}",)
    examples = ("SELL AX1 FOR 250",)
    verbs = (
        "offer, flog, pitch, ask, charge, let have, give, trade, try on, quote, price, drop price, lower "
        "price, raise price, try with, try at, put up for, hawk, peddle, offload, unload, shift, can have, "
        "resell, knock down, mark down, bring down, try for, to visitor, cut price, let go for"
    )
    small_words = "pair shoe price sale off visitor guest caller customer asking"
    pair: _Pair
    price: _Price


class Attack(Order):
    """Send a henchman against a victim, in a pact with a friend who sends one in the other role."""

    syntax = ("ATTACK {henchman} {victim} AS {role} WITH {partner}",)
    examples = ("ATTACK H1 carol AS KILLER WITH bob", "ATTACK H1 carol AS LOOKOUT WITH alice")
    verbs = "kill, murder, assassinate, ambush, hit, take out, gang up, go after"
    small_words = "together pact partner along role act acting"
    synonyms: ClassVar = {
        KILLER: "kill, killing, murder, assassinate, partner lookout",
        LOOKOUT: "look out, watch, partner killer",
    }
    one_per = ("henchman",)
    any_will_do = ("henchman",)
    henchman: Annotated[str, Name("henchman")]
    victim: _Player
    role: Annotated[str, Choice(KILLER, LOOKOUT, sort="role")]
    partner: _Player


class Train(Order):
    """Pay for a lesson: discretion for a servant, attack for a henchman, defense for SELF. It takes no errand."""

    syntax = ("TRAIN {pupil} [TWICE]",)
    examples = ("TRAIN S1", "TRAIN H1 TWICE", "TRAIN SELF")
    verbs = (
        "teach, coach, lesson, drill, practise, practice, improve, level up, work on, course, take class, tutor, "
        "school, upgrade, boost, brush up, sharpen, upskill, educate"
    )
    small_words = "skill session pay buy round training needs bit book"
    synonyms: ClassVar = {"TWICE": "x2, 2x, double, two time, 2 time, two lesson, 2 lesson, two session"}
    one_per = ("pupil", "surplus")
    pupil: Annotated[str, Name("pupil")]
    twice: bool = False
    surplus: bool = False
    """A repeated line that would be one lesson too many. It is refused, and so replaces nothing."""

    @property
    def lessons(self) -> int:
        return 1 + self.twice


ORDERS = (Stats, Talent, Friend, Enemy, Hire, Dismiss, BuyFrom, Buy, Rob, Spy, SellTo, Sell, Attack, Train)
