"""What a hero can order."""

from typing import Annotated, ClassVar

from pbem.engine import english
from pbem.engine.fields import Choice, Name, Several
from pbem.engine.names import SeatName
from pbem.engine.orders import Order, Timing
from pbem.games.lostworlds.grammar import Narration, OwnName

Approach = Annotated[str, Name("approach")]
HeroName = Annotated[SeatName, Name("hero")]
QuestName = Annotated[str, Name("quest")]
Approaches = Annotated[tuple[str, ...], Several(Name("approach"), shown="approach, …")]
Cost = Annotated[str, Choice("PRICE", "TROUBLE", sort="cost")]
Words = Annotated[str, Narration()]
How = Annotated[str, Narration(after="approach")]


class NameHero(Order):
    """Name your hero. Until you do, the hero goes by your own name."""

    syntax = ("HERO {name}",)
    examples = ("HERO Maren Ashgrove",)
    verbs = "name, call, called, named, be, should be, go by, known as"
    unprompted = "rename, change name to, change hero name to"
    small_words = "character"
    name: Annotated[str, OwnName(40)]


class ChooseCalling(Order):
    """Choose your hero's calling, at any time before your first quest leaves."""

    syntax = ("CALLING {calling}",)
    examples = ("CALLING Wayfinder",)
    verbs = "class, become, rather be"
    small_words = "hero character play change switch swap replace stay role job"
    verbless = True
    calling: Annotated[str, Name("calling")]


class ChooseTalents(Order):
    """Choose your first talents before your first quest leaves, or one that you have earned since."""

    syntax = ("TALENT {talents}",)
    examples = ("TALENT Duellist, Silver Tongue",)
    verbs = "learn"
    small_words = "hero change switch swap replace trade"
    verbless = True
    whole_list = "talents"
    talents: Annotated[tuple[str, ...], Several(Name("talent"), shown="talent, …")]


class MusterOrder(Order):
    """A hero's latest mail about quests to come stands for all that they want."""

    whole_list = "muster"


class Signup(MusterOrder):
    """Ask for a place on a quest, and vote for its trove. With no quest named, you take the first place that
    any quest now mustering has for you."""

    syntax = ("SIGNUP [{quest}] [FOR {trove}]", "SIGN UP [{quest}] [FOR {trove}]")
    examples = ("SIGNUP Q1",)
    verbs = (
        "join, volunteer, enlist, count me in, put me down, i am in, vote, come along, take part, "
        "participate, have place, go on quest, go to, head to, travel to, put name down, save place, save "
        "spot, add me, include me, up for quest, want in, enrol, enroll, sign on, tag along, go see, go "
        "there, visit, save seat, put me on, would like place, want place, would like spot, want spot, take "
        "a place"
    )
    small_words = "quest trove place spot party expedition head trip journey"
    verbless = True
    quest: Annotated[str | None, Name("quest")] = None
    trove: Annotated[str | None, Name("trove")] = None


class Withdraw(MusterOrder):
    """Take back your sign-ups, or give up your place before the party leaves."""

    syntax = ("WITHDRAW",)
    examples = ("WITHDRAW",)
    verbs = "drop out, pull out, back out, count me out, take me off, take name off, give up place, remove me"
    small_words = "from of quest party list"


class Rest(MusterOrder):
    """Get no mail from the keep until you WAKE or sign up. Your hero keeps their place in the queue."""

    syntax = ("REST",)
    examples = ("REST",)
    verbs = (
        "take break, need break, stop emailing, need break from mail, need break from email, sit out, stop "
        "mail, pause mail, stop mailing, stop email, pause email"
    )
    small_words = "at keep while for send sending"


class Wake(MusterOrder):
    """End your rest, and hear of new quests again."""

    syntax = ("WAKE",)
    examples = ("WAKE",)
    verbs = "wake up, end rest"


class Borrow(Order):
    """While sallying forth, take an artifact that lends a talent. It is yours until the party is home."""

    syntax = ("BORROW {artifact}",)
    examples = ("BORROW the Listening Compass",)
    verbs = "take, bring"
    small_words = "vault along"
    artifact: Annotated[str, Name("artifact")]


class Deed(Order):
    """A hero has one a turn, and the party hears of it at once."""

    timing = Timing.BOTH
    shared_key = "deed"
    goes_first = True
    synonyms: ClassVar = {
        "sneak": "stealth, stealthily, creep, creeping, tiptoe, slink, skulk, crawl, slip past",
        "parley": "talk, negotiate, persuade, diplomacy, sweet talk, bargain, convince, haggle, parlay, "
        "apologise, apologize",
        "fight": "attack, combat, battle, smash, shoot, stab, strike, hack, slash",
        "trick": "bluff, trickery, outwit, deceive, con, fool",
        "lore": "knowledge, decipher, translate",
        "endure": "endurance, tough it out, push through, power through, soldier on, plod, trudge",
        "climb": "scale, clamber, scramble, shin",
        "track": "trail, tracks, footprints, spoor, follow the tracks, follow the trail",
        "swim": "wade, paddle, dive",
        "craft": "dismantle, repair, fix, mend, tinker, rig, build, jury rig",
        "tame": "calm, soothe",
        "ward": "dispel",
    }
    approach: Approach


class Venture(Deed):
    """Act despite the danger, for impact on the obstacle or, at the keep, for Supply. Say how, if you like."""

    syntax = ("VENTURE {approach}: {how}",)
    examples = ("VENTURE climb: I go up the chain, hand over hand.",)
    verbs = (
        "attempt, try, use, press on, push ahead, make headway, make progress, headway by, for "
        "impact, for progress, my deed, "
    )
    verbs += english.each("get, get us, lead us", "across, over, past, through")
    small_words = "approach skill roll dice die forth ahead forward impact deed option"
    verbless = True
    how: How = ""


class Explore(Deed):
    """Look for hidden facts. If no dice match you pay a price, or invite trouble if you say so."""

    syntax = ("EXPLORE {approach} [{cost}]: {how}",)
    examples = ("EXPLORE lore TROUBLE: I read the warning aloud.",)
    verbs = "search, investigate, scout, look around, look for, examine, study, find out, for information, for clue, "
    verbs += "for secret, for hidden fact, look round, snoop around, dig up, uncover, see what, to learn"
    small_words = "approach skill roll dice hidden fact clue pay invite risk area deed information"
    cost: Cost = "PRICE"
    how: Annotated[str, Narration(after="approach", options=("price", "trouble"))] = ""


class Aid(Deed):
    """Add your dice to a companion's roll. As a rule they count as a venture of your own too."""

    syntax = ("AID {hero} {approach}: {how}",)
    examples = ("AID bob endure: I take the weight of the rope.",)
    verbs = "help, assist, support, back up, lend hand, give hand, cover for"
    small_words = "approach skill roll dice to"
    hero: HeroName
    how: How = ""


class Compete(Deed):
    """Vie with a companion, and say what is at stake. Only the winner's impact counts. If your rival does not
    compete too, yours is a plain venture."""

    syntax = ("COMPETE {hero} {approach}: {how}",)
    examples = ("COMPETE bob climb: Last one up carries the tent.",)
    verbs = "race, challenge, vie"
    small_words = "approach skill roll dice with"
    hero: HeroName
    how: How = ""


class Push(Order):
    """Pay a price or invite trouble to raise your venture this turn. With IF LESS, only after a poor roll."""

    syntax = ("PUSH {cost} [IF LESS]",)
    examples = ("PUSH PRICE IF LESS",)
    verbs = "spend supply, pay supply, use supply, pay price, pay the price"
    small_words = (
        "pay paying invite inviting spend spending roll only luck is come turn out venture dice result "
        "improve"
    )
    synonyms: ClassVar = {
        "PRICE": "supply",
        "IF LESS": english.each(
            "if", "poor, poorly, bad, badly, low, short, needed, necessary, need, less, fail"
        ),
    }
    cost: Cost
    if_less: bool = False


class Fail(Order):
    """Put a failure at stake on someone else's venture or explore this turn, and describe it. A GM's takes the
    place of the drafted failure."""

    syntax = ("FAIL {hero}: {failure}",)
    examples = ("FAIL bob: The rope parts, and the packs go with it.",)
    one_per = ("hero",)
    hero: HeroName
    failure: Words


class AskQuestion(Order):
    """Put a question that your exploring has earned. It goes to the GM at once."""

    syntax = ("ASK: {question}",)
    examples = ("ASK: Who lit these lamps?",)
    timing = Timing.AT_ONCE
    question: Words


class Retreat(Order):
    """Vote to go home after this turn's deeds, without the artifact. The party hears of it at once."""

    syntax = ("RETREAT",)
    examples = ("RETREAT",)
    verbs = "go home, head home, turn back, fall back, vote to leave"
    small_words = "vote"
    timing = Timing.BOTH


class FileReport(Order):
    """Write up your present or latest quest for the chronicle. It is published once the party is home."""

    syntax = ("REPORT: {text}",)
    examples = ("REPORT: We went in five and came out five, which surprised us all.",)
    text: Words


class MapNote(Order):
    """Add a note to a world, a trove or the keep. It is published once the party is home."""

    syntax = ("MAP {place}: {note}",)
    examples = ("MAP the keep: The third portal from the left sticks.",)
    one_per = ("place",)
    place: Annotated[str, Name("place")]
    note: Words


class Records(Order):
    """Get the map, the vault and the latest pages of the chronicle, at once."""

    syntax = ("RECORDS",)
    examples = ("RECORDS",)
    verbs = english.each(english.SEND, "map, records, vault, chronicle, latest reports")
    small_words = "show see report latest"
    only_asks = True
    timing = Timing.AT_ONCE
    any_key = True


DEEDS = (Venture, Explore, Aid, Compete)
AnyDeed = Venture | Explore | Aid | Compete
HERO_ORDERS: tuple[type[Order], ...] = (
    *(NameHero, ChooseCalling, ChooseTalents, Signup, Withdraw, Rest, Wake, Borrow),
    *(*DEEDS, Push, Fail, AskQuestion, Retreat, FileReport, MapNote, Records),
)
