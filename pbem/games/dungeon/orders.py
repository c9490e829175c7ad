"""What the Players and the GM can write."""

from collections.abc import Hashable
from dataclasses import field
from typing import Annotated, ClassVar

from pbem.engine.codec import SPARSE
from pbem.engine.fields import Block, Choice, Name, Number, Prose, Several, Text
from pbem.engine.orders import Order, Timing
from pbem.engine.words import fold_name
from pbem.games.dungeon.notation import MOST_NAME
from pbem.games.dungeon.order_fields import Reason, Size, SkillName, StatName, Try, TryField

MOST_TRIES = 10
_CHARACTER = Name("character")
_TOKEN = Choice("TEASE", "TEASES", "TRICK", "TRICKS", sort="token")


class Christen(Order):
    """Player: name your character, who is an adult."""

    syntax = ("NAME {name}",)
    examples = ("NAME Vera Quill",)
    verbs = "call, called, named, be, am, should be, character is, play as, play"
    small_words = "character hero heroine she he is idea ideas suggestion suggestions tbd tba pending coming"
    name: Annotated[str, Text(MOST_NAME)]


class Stats(Order):
    """Player: give each of the five stats one of the sheet's dice."""

    syntax = ("STATS {dice}",)
    examples = ("STATS might D6, charm D12, speed D10, wits D10, control D8",)
    small_words = "stat die dice else"
    verbless = True
    dice: Annotated[tuple[tuple[str, int], ...], Several(StatName(), Size(), shown="stat die, stat die, …")]


class Skill(Order):
    """Player: name a Skill (a knack, an item, a power or a companion) and give it a die. One a line."""

    syntax = ("SKILL {size} {name}", "SKILL {name} {size}")
    examples = ("SKILL D10 dancing",)
    verbs = "good at, knack, skilled, great at, expert, take, want, would like, have, give, pick, choose"
    small_words = "die add best main top big she he has third second last called named"
    size: Annotated[int, Size()]
    name: Annotated[str, SkillName(MOST_NAME)]

    def key(self) -> Hashable:
        return self.tag, fold_name(self.name)


class Benefit(Order):
    """Player: choose a Benefit from the catalogue. One a line."""

    syntax = ("BENEFIT {name}",)
    examples = ("BENEFIT Silver Tongue",)
    verbs = "perk, add, fancy, give her, give him, grab"
    small_words = "she he has character of"
    verbless = True
    one_per = ("name",)
    name: Annotated[str, Name("Benefit")]


class About(Order):
    """Player: add gender, sexuality or backstory to the sheet, if you wish. Write ABOUT in capitals or
    with a colon, so that it is not taken for story."""

    syntax = ("ABOUT {text}",)
    examples = ("ABOUT: A retired pirate, thirty-eight and easily distracted.",)
    verbs = "backstory, background"
    small_words = "character her him"
    text: Annotated[str, Prose()]


class Sexy(Order):
    """Player: set the Sexy die in an ordinary Scene, along with your move. It stays until you change it."""

    syntax = ("SEXY {size}",)
    examples = ("SEXY D8",)
    verbs = "sexiness, heat, spice, spicier, sexier, steamier, daring, steaminess, keep it tame"
    small_words = (
        "die dice raise lower bump turn crank change drop down level leave dial bit thing push move increase"
    )
    size: Annotated[int, Size()]


class GiveTrick(Order):
    """Player: once a round, take a Tease and give the GM a Trick. You can spend it in the same move."""

    syntax = ("GIVE TRICK",)
    examples = ("GIVE TRICK",)
    verbs = "take tease, get tease, trade trick, hand trick, have trick"
    small_words = "gm you exchange return in trick tease"


class Roll(Order):
    """Player: check one of your stats against one of the Scene's; in a Self Scene leave out AGAINST. WITH adds
    a Skill, THREATEN makes the check a threat, and TEASE stakes a Tease on a second try of the Fate die."""

    syntax = ("ROLL {stat} [AGAINST {against}] [WITH {skill}] [THREATEN] [TEASE]",)
    examples = ("ROLL speed AGAINST control", "ROLL wits TEASE")
    verbs = "check, test, pit, attack, use, try, no skill, without skill"
    small_words = (
        "skill stat add adding plus spend scene help helping helped throw throwing bring bringing reciting "
        "wielding brandishing backed boosted aided bonus die dice hand"
    )
    synonyms: ClassVar = {
        "THREATEN": "threat, threatening, threateningly, intimidate, menace",
        "TEASE": "stake, bet, wager, risk",
    }
    verbless = True
    shared_key = "action"
    stat: Annotated[str, StatName()]
    against: Annotated[str | None, StatName()] = None
    skill: Annotated[str | None, Name("Skill")] = None
    threaten: bool = False
    tease: bool = False


class AllIn(Order):
    """Player: in an ordinary Scene, spend Teases to try for the whole Scene at once."""

    syntax = ("ALL IN",)
    examples = ("ALL IN",)
    verbs = "spend both tease, bet both tease, go for broke"
    small_words = "spend spending bet betting both tease teases it on"
    shared_key = "action"


class Resist(Order):
    """Player: when you are called on to resist, check a stat of your choice against the size given."""

    syntax = ("RESIST {stat} [WITH {skill}] [TEASE]",)
    examples = ("RESIST might",)
    verbs = "withstand, hold out, fight off, roll, use"
    small_words = "skill stat add adding plus spend"
    synonyms: ClassVar = {"TEASE": "stake"}
    shared_key = "action"
    stat: Annotated[str, StatName()]
    skill: Annotated[str | None, Name("Skill")] = None
    tease: bool = False


class Retreat(Order):
    """Player: back away from a Self Scene, which neither side then wins."""

    syntax = ("RETREAT",)
    examples = ("RETREAT",)
    verbs = "back away, back off, back out, give up, withdraw, walk away"
    small_words = "from scene"
    shared_key = "action"


class Approve(Order):
    """GM: accept the sheet. You can open the first Scene in the same mail."""

    syntax = ("APPROVE",)
    examples = ("APPROVE",)
    verbs = (
        "approved, accept, accepted, looks good, looks great, looks fine, is fine, is ok, happy with, sheet "
        "fine, sheet good, ok sheet, ok character, thumbs up, yes to, is approved, is accepted, green "
        "light, wave through, sign off on, is in, ok her, ok him, good to go, character fine, "
        "character good, okay sheet, pass sheet"
    )
    small_words = "sheet character your it him her is she he that this as {character}"
    shared_key = "verdict"


class Return(Order):
    """GM: send the sheet back with a note. Write RETURN in capitals or with a colon, so that it is not taken
    for story."""

    syntax = ("RETURN {note}",)
    examples = ("RETURN: A pet dragon is a bit much. How about a newt?",)
    verbs = (
        "send back, return it, return sheet, bounce back, hand back, not approving, not approve, not approved"
    )
    small_words = "sheet it note character yet can"
    shared_key = "verdict"
    note: Annotated[str, Prose()]


class Setting(Order):
    """GM: between Scenes, move the story to a Setting, where it stays. SETTING none leaves it."""

    syntax = ("SETTING {name}",)
    examples = ("SETTING Masked Ball",)
    verbs = (
        "set, location, change location, move to, take place, start in, start at, start on, begin, open in, "
        "open at, open on"
    )
    goes_first = True
    small_words = "story scene stage place"
    verbless = True
    name: Annotated[str, Name("Setting")]


class Scene(Order):
    """GM: open a Scene from the library, or one that you wrote earlier. DANGER fixes another Danger die for a
    Dangerous Scene."""

    syntax = ("SCENE {name} [DANGER {danger}]",)
    examples = ("SCENE Crack a Safe",)
    verbs = (
        "open, start, begin, run, bring, meet, face, encounter, throw, kick off, put against, pit against, "
        "send in, launch, use, go with, pick, choose, play, lead with, unleash, introduce, is up first, is "
        "up next, comes next, have turn up, have show up, scene is, next up, time for, first up"
    )
    small_words = "off opening she he"
    verbless = True
    shared_key = "next"
    opens_chapter = True
    name: Annotated[str, Name("Scene")]
    danger: Annotated[int | None, Size()] = None


class NewScene(Order):
    """GM: write a Scene and open it. Below its name, as far as a line END, give the five stats, or for a Self
    Scene “difficulty D8” and results such as “1 a slip: D8 at wits”. A Dangerous Scene adds “danger D6”
    and “fear: effects”. Any Scene can have lines “feature name: trigger: effects”. The rulebook lists the
    triggers and effects, and the Player sees nothing but the name."""

    syntax = ("NEW SCENE {name} {lines}",)
    examples = (
        "NEW SCENE Bashful Ogre\nmight D12, charm D6, speed D4, wits D6, control D8\n"
        "feature Bear Hug: using might for a trick: lust roll\nEND",
        "NEW SCENE Bake a Cake\ndifficulty D8\n1-2 hot tin: D6 at speed\n3 it sinks: difficulty up\n"
        "4 charcoal: scene wins\nEND",
        "NEW SCENE Angry Geese\nmight D4, charm D4, speed D10, wits D6, control D6\ndanger D6\n"
        "fear Honk: resist D8 or -2 to wits, either way danger up\nEND",
    )
    shared_key = "next"
    opens_chapter = True
    name: Annotated[str, Text(MOST_NAME)]
    lines: Annotated[tuple[str, ...], Block()]


class Move(Order):
    """GM: roll one of the Scene's stats against one of the Player's, and say what a hit does. In a Dangerous
    Scene a hit always wears the stat. USING brings in a feature, and pays its Trick if it costs one."""

    syntax = ("MOVE {stat} AGAINST {against} [USING {feature}] [THEN {then}]",)
    examples = ("MOVE charm AGAINST control THEN WEAR", "MOVE wits AGAINST charm THEN LUST")
    verbs = "roll, attack, hit, strike, pit, use"
    small_words = "he she scene stat feature down cause force raise increase bump push stir roll"
    synonyms: ClassVar = {"WEAR": "wears, wearing"}
    verbless = True
    stat: Annotated[str, StatName()]
    against: Annotated[str, StatName()]
    feature: Annotated[str | None, Name("feature")] = None
    then: Annotated[str | None, Choice("WEAR", "LUST", sort="result of a hit")] = None


class Trick(Order):
    """GM: just before your MOVE, spend a Trick on a feature, or in an ordinary Scene on a Lust roll. Each can
    be bought once a move."""

    syntax = ("TRICK LUST", "TRICK {feature}")
    examples = ("TRICK LUST",)
    verbs = "force lust, lust roll, roll lust"
    small_words = "spend spending force roll pay play burn"
    one_per = ("feature",)
    feature: Annotated[str | None, Name("feature")] = None


class Epilogue(Order):
    """GM: end the story, whenever it is your turn. The story in the same mail is its last page."""

    syntax = ("EPILOGUE", "EPILOGUE {text}")
    examples = ("EPILOGUE",)
    verbs = "end story, finish story, wrap up story"
    small_words = "here roll"
    shared_key = "next"
    text: Annotated[str, Prose()] = ""


class Fade(Order):
    """Any seat, at any time, in answer to any mail of the game: end the Scene at once. It costs nothing,
    and nobody asks why."""

    syntax = ("FADE", "FADE TO BLACK", "FADE {text}")
    examples = ("FADE",)
    verbs = "fade out, end scene, stop scene, skip scene, cut scene, draw curtain, not comfortable with scene"
    small_words = "here this scene"
    timing = Timing.AT_ONCE
    any_key = True
    text: Annotated[str, Prose()] = ""


class Carry(Order):
    """Player: bring a character from an earlier story, in place of a new sheet. That story's last report has
    the lines to paste."""

    syntax = ("CARRY {name} {lines}",)
    examples = (
        "CARRY Vera Quill\nmight D6, charm D12, speed D10, wits D10, control D8\nskill D10 dancing\n"
        "benefit Mag Boots: always: +1 to speed\nEND",
    )
    name: Annotated[str, Text(MOST_NAME)]
    lines: Annotated[tuple[str, ...], Block()]


class Attempt(Order):
    """Player: make several tries at a Self Scene. They stop when it ends, or when you have something new to
    decide. Several ROLL lines in one mail do the same."""

    syntax = ("ATTEMPT {tries} [{times} TIMES]",)
    examples = ("ATTEMPT wits 5 TIMES", "ATTEMPT wits TEASE, might, speed")
    verbs = "keep trying, keep at"
    shared_key = "action"
    tries: Annotated[tuple[Try, ...], Several(TryField(), shown="stat [WITH skill] [TEASE], …")]
    times: Annotated[int, Number(1, MOST_TRIES)] = 1

    @property
    def rolls(self) -> list[Roll]:
        return [Roll(each.stat, skill=each.skill, tease=each.tease) for each in self.tries] * self.times


class Assist(Order):
    """Player: in place of your own move, add one of your Skill dice to another character's check this round.
    Without WITH it is your best Skill that suits."""

    syntax = ("ASSIST {hero} [WITH {skill}]",)
    examples = ("ASSIST alice",)
    verbs = "aid, lend, back up, help out, support"
    small_words = "skill die hand"
    shared_key = "action"
    hero: Annotated[str, _CHARACTER]
    skill: Annotated[str | None, Name("Skill")] = None


class Onward(Order):
    """Player: let the Scene move without describing your pass."""

    syntax = ("ONWARD",)
    examples = ("ONWARD",)
    verbs = (
        "onwards, carry on, carry on without narrating, skip description, skip narration, move on, please "
        "continue, continue please, move along, no description, without description, without describing, "
        "without me describing, move things along, without narrating, nothing to add, nothing to describe, "
        "no story from me, let scene move, skip ahead"
    )
    small_words = "story scene it"
    shared_key = "action"


class Consent(Order):
    """Player: agree to the GM's change to your sheet."""

    syntax = ("CONSENT",)
    examples = ("CONSENT",)
    verbs = "take change, like change"
    small_words = "sheet"
    timing = Timing.AT_ONCE


class Veto(Order):
    """Player: turn down the GM's change to your sheet."""

    syntax = ("VETO",)
    examples = ("VETO",)
    verbs = "keep sheet, reject change"
    small_words = "change"
    timing = Timing.AT_ONCE


class ReturnTo(Order):
    """GM: send one Player's sheet back. With APPROVE the others start, and this one joins when it is approved."""

    syntax = ("RETURN TO {hero}: {note}",)
    examples = ("RETURN TO alice: Two starship captains is one too many.",)
    verbs = "send back to"
    small_words = "sheet note"
    one_per = ("hero",)
    hero: Annotated[str, _CHARACTER]
    note: Annotated[str, Prose()]


class NewSetting(Order):
    """GM: between Scenes, write a Setting and move the story there. Its modifiers, if it has any, go below its
    name, as far as a line END."""

    syntax = ("NEW SETTING {name} {lines}",)
    examples = ("NEW SETTING Derelict Ring\nwits +1, speed -1\nEND",)
    shared_key = "setting"
    name: Annotated[str, Text(MOST_NAME)]
    lines: Annotated[tuple[str, ...], Block()]


class Describe(Order):
    """GM: give the Scene or the Setting that this move opens its description. One that you wrote keeps it."""

    syntax = ("DESCRIBE {what}: {text}",)
    examples = ("DESCRIBE SCENE: It fills the corridor, and it is humming.",)
    verbs = "description"
    unprompted = "describe"
    small_words = "like this as"
    one_per = ("what",)
    what: Annotated[str, Choice("SCENE", "SETTING", sort="thing to describe")]
    text: Annotated[str, Prose()]


class Voice(Order):
    """GM: with SCENE or MOVE, let the library's own words tell of each roll in this Scene, as a bot GM does."""

    syntax = ("VOICE",)
    examples = ("VOICE",)
    verbs = "use library words"


class MoveAt(Order):
    """GM: the Scene's move against one of several characters. A plain MOVE goes against all the others."""

    syntax = ("MOVE AT {hero}: {stat} AGAINST {against} [USING {feature}] [THEN {then}]",)
    examples = ("MOVE AT alice: charm AGAINST control THEN WEAR",)
    verbs = "attack, hit, strike, go for"
    small_words = "scene stat feature"
    synonyms: ClassVar = {"WEAR": "wears, wearing"}
    one_per = ("hero",)
    hero: Annotated[str, _CHARACTER]
    stat: Annotated[str, StatName()]
    against: Annotated[str, StatName()]
    feature: Annotated[str | None, Name("feature")] = None
    then: Annotated[str | None, Choice("WEAR", "LUST", sort="result of a hit")] = None

    @property
    def move(self) -> Move:
        return Move(self.stat, self.against, self.feature, self.then)


class TrickAt(Order):
    """GM: spend a Trick on one of several characters."""

    syntax = ("TRICK AT {hero}: LUST", "TRICK AT {hero}: {feature}")
    examples = ("TRICK AT alice: LUST",)
    verbs = "force lust"
    small_words = "spend roll on"
    one_per = ("hero", "feature")
    hero: Annotated[str, _CHARACTER]
    feature: Annotated[str | None, Name("feature")] = None


class NewBenefit(Order):
    """GM, at any time: add a Benefit to the catalogue. Its trigger and effects go below its name, as far as a
    line END."""

    syntax = ("NEW BENEFIT {name} {lines}",)
    examples = ("NEW BENEFIT Mag Boots\nalways: +1 to speed\nEND",)
    timing = Timing.AT_ONCE
    name: Annotated[str, Text(MOST_NAME)]
    lines: Annotated[tuple[str, ...], Block()]


class Ruling(Order):
    """One for which the GM can give the table a reason."""

    timing = Timing.AT_ONCE
    one_line = True
    reason: Annotated[str, Reason()] = field(default="", metadata=SPARSE, kw_only=True)


class Award(Ruling):
    """GM, at any time: give Teases to a character, or Tricks to yourself. The whole table is told."""

    syntax = ("AWARD [{count}] {token} [TO {hero}]", "AWARD [{count}] {token} [TO {hero}] {reason}")
    examples = ("AWARD TEASE", "AWARD 2 TEASES TO alice", "AWARD TEASE TO alice for the singing")
    verbs = "grant, reward, give, earns, deserves"
    token: Annotated[str, _TOKEN]
    count: Annotated[int, Number(1, 20)] = 1
    hero: Annotated[str | None, _CHARACTER] = None


class Dock(Ruling):
    """GM, at any time: take Teases from a character, or give up Tricks."""

    syntax = ("DOCK [{count}] {token} [FROM {hero}]", "DOCK [{count}] {token} [FROM {hero}] {reason}")
    examples = ("DOCK TRICK", "DOCK 2 TEASES FROM alice")
    verbs = "deduct, confiscate, take away, remove"
    token: Annotated[str, _TOKEN]
    count: Annotated[int, Number(1, 20)] = 1
    hero: Annotated[str | None, _CHARACTER] = None


class Declare(Ruling):
    """GM, at any time: end the Scene as won or lost by the Players, with no roll."""

    syntax = ("DECLARE {result}", "DECLARE {result} {reason}")
    examples = ("DECLARE WON",)
    small_words = "scene this"
    synonyms: ClassVar = {"WON": "victory, winner, wins, victor", "LOST": "defeat, loser, loses"}
    result: Annotated[str, Choice("WON", "LOST", sort="result")]


class Suits(Order):
    """GM, at any time: say which Skills are of use in this Scene or, between Scenes, in the next."""

    syntax = ("SUITS [ALL] [NONE]", "SUITS {skills}")
    examples = ("SUITS NONE", "SUITS ALL")
    verbs = "allow only"
    small_words = "skill scene here"
    timing = Timing.AT_ONCE
    all: bool = False
    none: bool = False
    skills: Annotated[tuple[str, ...] | None, Several(Name("Skill"), shown="skill, skill, …")] = None


class Disallow(Ruling):
    """GM: take back the roll that was just made with a Skill that did not fit. Its Player moves again, and the
    Skill is out for this Scene."""

    syntax = ("DISALLOW [{skill}]", "DISALLOW [{skill}] {reason}")
    examples = ("DISALLOW",)
    verbs = "overrule, rule out, take roll back, take back roll, not allow, not allowing, not accept, not accepting"
    small_words = "skill roll last"
    skill: Annotated[str | None, Name("Skill")] = None


class Revise(Order):
    """GM, at any time: propose a change to a sheet, one a line. DROP removes a Skill or a Benefit. Nothing
    changes until the Player sends CONSENT."""

    syntax = (
        "REVISE [{hero}] {stat} {size}",
        "REVISE [{hero}] SKILL {size} {skill}",
        "REVISE [{hero}] BENEFIT {benefit}",
        "REVISE [{hero}] DROP {dropped}",
    )
    examples = ("REVISE might D8", "REVISE alice SKILL D8 a borrowed laser", "REVISE DROP dancing")
    verbs = "amend"
    small_words = "sheet"
    timing = Timing.AT_ONCE
    hero: Annotated[str | None, _CHARACTER] = None
    stat: Annotated[str | None, StatName()] = None
    size: Annotated[int | None, Size()] = None
    skill: Annotated[str | None, Text(MOST_NAME)] = None
    benefit: Annotated[str | None, Text(MOST_NAME)] = None
    dropped: Annotated[str | None, Text(MOST_NAME)] = None


class Genre(Order):
    """Any seat, at any time: record the kind of story that you have agreed on. Write GENRE in capitals or with
    a colon."""

    syntax = ("GENRE {text}",)
    examples = ("GENRE: science fiction, more comedy than horror",)
    before_prose = (
        "make genre, genre should be, genre will be, genre to be, set genre to, set genre as, change genre to, "
        "record genre as, our genre is, let genre be, put genre as, play it as, record the genre is"
    )
    timing = Timing.AT_ONCE
    one_line = True
    text: Annotated[str, Prose()]


class Limits(Order):
    """Any seat, at any time: record, on one line, what the story must leave out. It binds the whole table, and
    adds to your earlier limits. Write LIMITS in capitals or with a colon."""

    syntax = ("LIMITS {text}",)
    examples = ("LIMITS: no undead, and no mind control",)
    verbs = "limit, off limits, hard limits, hard limit"
    before_prose = "my limits are, my limit is, our limits are, set limits to, record limits as, a limit of"
    small_words = "add record note main"
    timing = Timing.AT_ONCE
    any_key = True
    one_line = True
    text: Annotated[str, Prose()]


class LiftLimits(Order):
    """Any seat: withdraw all your own limits. Nobody can lift another's."""

    syntax = ("LIFT LIMITS",)
    examples = ("LIFT LIMITS",)
    verbs = "withdraw limits, drop limits"
    timing = Timing.AT_ONCE


SHEET_ORDERS = (Christen, Stats, Skill, Benefit, About, Carry)
ACTIONS = (Roll, Attempt, AllIn, Assist, Resist, Retreat, Onward)
PLAYER_ORDERS = (*SHEET_ORDERS, Sexy, GiveTrick, *ACTIONS, Consent, Veto)
VERDICTS = (Approve, ReturnTo, Return)
FRAMING = (Setting, Scene, NewScene, NewSetting, Describe)
SCENE_MOVES = (Move, MoveAt, Trick, TrickAt)
RULINGS = (NewBenefit, Award, Dock, Declare, Suits, Disallow, Revise)
GM_ORDERS = (*VERDICTS, *FRAMING, Voice, *SCENE_MOVES, Epilogue, *RULINGS)
TABLE_ORDERS = (Genre, Limits, LiftLimits, Fade)
ORDERS: tuple[type[Order], ...] = (*PLAYER_ORDERS, *GM_ORDERS, *TABLE_ORDERS)
