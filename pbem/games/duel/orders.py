"""What a duellist can write."""

from typing import Annotated, ClassVar

from pydantic import PlainSerializer, PlainValidator

from pbem.engine import english
from pbem.engine.fields import Name, Number, Several
from pbem.engine.orders import Order, Timing, order_from_data

Aims = tuple[tuple[str, int | None], ...]


class DuelOrder(Order):
    """A line of a deck, a plan or an answer, each of which is taken whole or not at all."""

    whole_list = "move"


class Deck(DuelOrder):
    """Before the duel: take one of the ready decks as your Spellbook."""

    syntax = ("DECK {name}",)
    examples = ("DECK Velvet",)
    verbs = "spellbook"
    small_words = "play playing ready deal one lot"
    verbless = True
    name: Annotated[str, Name("deck")]


class Copies(DuelOrder):
    """Before the duel: put copies of a card into a deck of your own. Send all its lines in one mail."""

    syntax = ("CARD {count} {card}",)
    examples = ("CARD 4 Deep Kiss",)
    verbs = "add, include, copy, put in"
    small_words = "deck"
    count: Annotated[int, Number(1, 100)]
    card: Annotated[str, Name("card")]


class Tap(DuelOrder):
    """Tap one or more of your Men for energy. These lines come first in a plan."""

    syntax = ("TAP {men}",)
    examples = ("TAP M1", "TAP M1, M2")
    verbs = (
        "exhaust, get energy, give energy, draw energy, for energy, energy out of, energy from, gets "
        "tapped, get tapped"
    )
    small_words = "energy pay of untapped remaining last mana cover cost squeeze bank"
    goes_first = True
    men: Annotated[tuple[str, ...], Several(Name("Man"), shown="men")]


class Cast(DuelOrder):
    """Cast a Spell. Its target is a Man, a Servant, a card in your Bin or, for a Counter, the number of a step.
    A Polyway Spell may name several, each with its share. USING names the Man whom an Edge card taps,
    and FROM BIN is for an Echo Cast.
    """

    syntax = (
        "CAST {card} [ON {targets}] [USING {man}] [FROM BIN]",
        "CAST {card} [FROM BIN] [USING {man}] [ON {targets}]",
    )
    examples = (
        "CAST Deep Kiss ON M7",
        "CAST Roving Eye ON M6 4, M7 2",
        "CAST Midnight Tryst ON M7 USING M2",
        "CAST Love Letter ON M7 FROM BIN",
        "CAST Cold Shower ON 1",
    )
    verbs = (
        "play, use, throw, pay for, counter, hit, fire, answer, respond, recast, echo, equip, attach, arm, "
        "give, put on, drop, unleash, sling, zap, blast, cancel, stop, negate, steal, get rid of, win back, "
        "get back, take back, finish off, lure, aim, strap, slap, lay, activate, whisper, crack, serve, "
        "blow, spend on"
    )
    small_words = "spell card step split deck spellbook energy hand copy number aimed"
    synonyms: ClassVar = {"FROM BIN": "bin, discard pile, graveyard, echo, recast", "USING": "tap, tapping"}
    verbless = True
    card: Annotated[str, Name("card")]
    targets: Annotated[Aims, Several(Name("target"), Number(1, 99), needed=1, shown="targets")] = ()
    man: Annotated[str | None, Name("Man")] = None
    from_bin: bool = False


class Summon(DuelOrder):
    """Bring a Servant into play. ON attaches a Strap-On Servant to another of yours, USING names the Man whom
    an Edge card taps, and FROM BIN is for a Second Wind.
    """

    syntax = (
        "SUMMON {card} [ON {servant}] [USING {man}] [FROM BIN]",
        "SUMMON {card} [FROM BIN] [USING {man}] [ON {servant}]",
    )
    examples = ("SUMMON Coquette", "SUMMON Lady's Maid ON V1", "SUMMON Phoenix Dancer FROM BIN")
    verbs = (
        "play, bring, call, pay for, put in game, deploy, put down, put out, put into play, cast, attach, "
        "equip, drop, get out, on table, lay, field, come in, come out, enter, recruit, hire, strap, "
        "introduce, spend on, come into play"
    )
    small_words = "card hand copy board table field servant energy"
    verbless = True
    synonyms: ClassVar = {"FROM BIN": "bin, discard pile, graveyard", "USING": "tap, tapping"}
    card: Annotated[str, Name("card")]
    servant: Annotated[str | None, Name("Servant")] = None
    man: Annotated[str | None, Name("Man")] = None
    from_bin: bool = False


class Attack(DuelOrder):
    """Send your Servant to lower an opposing Man's Loyalty by her Power."""

    syntax = ("ATTACK {servant} {man}",)
    examples = ("ATTACK V1 M7",)
    verbs = (
        "hit, strike, go after, go for, send at, send after, send against, swing, go at, charge, smack, set"
        " on, target, go get, steal, win, take back, get back, finish off, seduce, lure, poach, "
        "whack, bash, assault, sic, unleash, work on, pounce, loose on, at, on"
    )
    servant: Annotated[str, Name("Servant")]
    man: Annotated[str, Name("Man")]


class Tend(DuelOrder):
    """Send your Servant to raise the Loyalty of one of your own Men by her Power."""

    syntax = ("TEND {servant} {man}",)
    examples = ("TEND V2 M1",)
    verbs = (
        "heal, look after, comfort, nurse, care for, take care, soothe, pamper, reassure, restore, top up, patch "
        "up, shore up, boost, console, fuss over, cheer up"
    )
    small_words = "loyalty health"
    servant: Annotated[str, Name("Servant")]
    man: Annotated[str, Name("Man")]


class Discard(DuelOrder):
    """Name a card to give up if your hand is too full when your turn ends."""

    syntax = ("DISCARD {card}",)
    examples = ("DISCARD Deep Kiss",)
    verbs = "throw away, throw out, toss, ditch, bin, get rid of, dump"
    small_words = "card"
    card: Annotated[str, Name("card")]


class Block(DuelOrder):
    """In an answer: put your untapped Servant in the way of the attack with this number."""

    syntax = ("BLOCK {servant} {step}",)
    examples = ("BLOCK V3 2",)
    verbs = (
        "intercept, defend, stop, protect, in way, in front, between, guard, parry, fend off, hold off, "
        "take on, save, fight"
    )
    small_words = "attack step number throw stand jump blocker attacker incoming of"
    servant: Annotated[str, Name("Servant")]
    step: Annotated[int, Number(1, 999)]


class Pass(DuelOrder):
    """Do nothing, or nothing more. Before the duel: let the dice pick your deck."""

    syntax = ("PASS",)
    examples = ("PASS",)
    verbs = (
        "skip, sit out, end turn, do nothing, nothing, let through, let resolve, let happen, no block, no "
        "answer, no response, no counter, not block, not counter, not answer, not respond, nothing i can "
        "do, let go ahead, go ahead, hold off, take hit, take hits, take damage, allow it, let slide, let "
        "stand, stand pat, no move, no action, no play, not do anything, will save energy, finish turn, "
        "wait this out, wait it out, hang on to energy, saving energy, dice pick, dice choose, dice decide, "
        "at random, any deck"
    )
    small_words = (
        "it here from play add turn plan his her all about that them him go round attack one save "
        "energy deck pick"
    )
    everyday = True


class Plan(DuelOrder):
    """In an answer: the lines below this one are the plan for your own next turn. It is played if it is still
    legal then, and comes back to you if not.
    """

    syntax = ("PLAN",)
    examples = ("PLAN",)
    verbs = "next plan, next move, own turn"
    everyday = True


class More(DuelOrder):
    """In a plan: ask for a second plan once this one has resolved, to use the cards and energy that it brings."""

    syntax = ("MORE",)
    examples = ("MORE",)
    verbs = "second plan, another plan, plan again, one more plan, do more, play more, another go, let me go again, "
    verbs += english.each("plan, go again, another go", "once, when")
    small_words = "ask after card draw drawn see seen she it that"
    everyday = True


class Hold(DuelOrder):
    """In a plan: if it is answered with a Counter, be asked for a Counter of your own."""

    syntax = ("HOLD",)
    examples = ("HOLD",)
    verbs = "hold priority, keep priority, retain priority, counter back"
    everyday = True


class Auto(Order):
    """A line about standing answers. It is no part of a move, so it can be sent at any time."""

    timing = Timing.AT_ONCE


class AutoPass(Auto):
    """A standing answer: pass without being asked when you can neither block nor cast a Counter. With ALWAYS, pass
    even when you can. A quick pass shows your opponent something of your hand.
    """

    syntax = ("AUTO PASS [ALWAYS]", "PASS WHEN I CAN DO NOTHING")
    examples = ("AUTO PASS", "AUTO PASS ALWAYS")
    verbs = (
        "autopass, auto-pass, auto pass on, pass automatically, automatically pass, automatic pass, "
        "standing pass, always pass, pass from now on, turn on auto pass, switch on auto pass, keep "
        "passing, pass whenever i can do nothing, pass whenever i can not do anything, pass automatically "
        "when, pass automatically whenever, only ask when, only bother when, only wake when, only mail when"
    )
    small_words = (
        "from enable switch turn add activate thing can something no answer got automatically respond there "
        "is nothing"
    )
    synonyms: ClassVar = {"ALWAYS": "everything, regardless"}
    always: bool = False


class AutoBlock(Auto):
    """A standing answer: this Servant blocks the strongest attack. AGAINST names the attacker, FOR names the Man,
    and SAFELY leaves out the fights that would destroy her.
    """

    syntax = ("AUTO BLOCK {servant} [AGAINST {attacker}] [FOR {man}] [SAFELY]",)
    examples = ("AUTO BLOCK V3", "AUTO BLOCK V3 FOR M1 SAFELY", "AUTO BLOCK V3 AGAINST V1")
    verbs = (
        "autoblock, auto-block, block automatically, automatically block, always block, standing block, "
        "keep blocking"
    )
    small_words = "attack"
    synonyms: ClassVar = {"SAFELY": "safe"}
    one_per = ("servant", "attacker", "man")
    servant: Annotated[str, Name("Servant")]
    attacker: Annotated[str | None, Name("opposing Servant")] = None
    man: Annotated[str | None, Name("Man")] = None
    safely: bool = False


class AutoCast(Auto):
    """A standing answer: cast this Counter, when you hold it and can pay, on the step that plays the target card.
    With no target, it takes the step with the dearest card.
    """

    syntax = (
        "AUTO CAST {card} [AGAINST {target}]",
        "AUTO CAST {card} ON {target}",
        "AUTO COUNTER {target} WITH {card}",
    )
    examples = ("AUTO CAST Cold Shower AGAINST Deep Kiss", "AUTO CAST Not on the List")
    verbs = (
        "autocast, auto-cast, autocounter, auto-counter, auto play, cast automatically, counter automatically, "
        "play automatically, automatically cast, automatically counter, automatically play, always cast, "
        "always counter, always play, standing counter"
    )
    small_words = "spell card"
    one_per = ("card", "target")
    card: Annotated[str, Name("card")]
    target: Annotated[str | None, Name("card")] = None


class AutoOff(Auto):
    """End all your standing answers, or those of one Servant or Counter, or the PASS."""

    syntax = ("AUTO OFF [{which}]",)
    examples = ("AUTO OFF", "AUTO OFF V3", "AUTO OFF PASS")
    verbs = (
        "no auto, turn off auto, cancel standing answers, turn auto off, switch off auto, end auto, end "
        "standing answers, remove standing answers, drop standing answers, no standing answers, standing "
        "answers off, off standing answers, stop auto, disable auto, cancel auto, stop answering "
        "automatically, stop passing automatically, no more auto, no more standing answers, auto pass off, "
        "off automatic, stop answering, stop passing"
    )
    small_words = "turn answer passing thing setting"
    which: Annotated[str | None, Name("standing answer")] = None


ORDERS = (
    *(Deck, Copies, Tap, Cast, Summon, Attack, Tend, Discard, Block, Pass, Plan, More, Hold),
    *(AutoPass, AutoBlock, AutoCast, AutoOff),
)


def _from_data(data: object) -> Order:
    if not (isinstance(data, dict) and "order" in data):
        raise ValueError("this is no order")
    return order_from_data(ORDERS, data)


KeptOrder = Annotated[Order, PlainValidator(_from_data), PlainSerializer(Order.as_data)]
"""An order that a state or a view holds."""
