"""The words of English that the readers know, by the work that they do in a sentence. None belongs to a game."""

from functools import cache, lru_cache


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@cache
def phrases(text: str) -> tuple[tuple[str, ...], ...]:
    """The words of each phrase in a list such as `steal, break into`."""
    return tuple(tuple(phrase.split()) for phrase in text.casefold().split(",") if phrase.strip())


def each(firsts: str, seconds: str) -> str:
    """Every phrase of one list before every phrase of the other, as one such list."""
    return ", ".join(" ".join(a + b) for a in phrases(firsts) for b in phrases(seconds))


SEND = (
    "send, resend, mail, email, forward, show, give, get, see, have, need, want, would like, would love, "
    "remind, list, appreciate, share, attach, copy of, sending, mailing, resending, like to read"
)
"""The verbs with which a paper is asked for."""
FIRST_PERSON = _words("i we me us my our myself")
DETERMINERS = _words("a an the my our this that those these some another his her their its")
PRONOUNS = _words("him her them it that those one ones")
"""They stand for something that was named before."""
OTHERS = _words("his her their its")
EVERY = _words("all everyone everybody everything every each both across rest others")
BEING = _words("am is are")
INTENT = _words("will shall would let please gonna wanna going want choose pick select opt pls plz")
COURTESY = _words(
    "hi hello hey hiya dear good morning evening thanks thank thx many cheers best kind warm regards yours "
    "love see bye sorry nice well sent"
)
ASIDES = _words(
    "oh ah ok okay alright right well so yes yeah yep sure fine please pls plz kindly thanks thx cheers hi "
    "hello hey now then also too just first next finally lastly again still really actually anyway instead "
    "plus and but meanwhile today straight immediately definitely certainly obviously simply absolutely "
    "totally quickly quietly secretly boldly carefully officially lol haha hmm um ugh oops alas ooh wow "
    "cool great sorry only afterwards afterward sadly gladly happily honestly basically directly asap mate "
    "sneakily discreetly formally hereby personally naturally clearly promptly swiftly gently slowly "
    "cautiously bravely firmly properly duly humbly politely cheerfully reluctantly straightaway ta "
    "folks yay yup righto aye indeed additionally secondly thirdly tonight tbh btw fyi"
)
LEADS = _words("i we me us my our will shall gonna wanna gotta going to be am are is let must want")
"""With `ASIDES`, all that may stand round a command that has no parts."""
HELPING = _words(
    "take takes taking get gets getting go goes have make makes making do does doing send sends sending put"
    " puts give gives giving use uses using try tries trying choose choosing pick picking select opt keep "
    "keeps keeping set start need stick order orders spend head gimme continue remain stay proceed change switch "
    "dispatch despatch instruct assign sticking staying changing switching starting maintain prefer swap replace"
)
"""Verbs that say little by themselves."""
CHOOSING = _words(
    "take taking choose choosing pick picking select opt go going use using want like be play try stick gimme "
    "sticking prefer fine proceed"
)
MARKERS = {
    **dict.fromkeys(("with", "using", "use", "uses", "via", "by"), "with"),
    **dict.fromkeys(
        (
            "against",
            "vs",
            "v",
            "versus",
            "on",
            "onto",
            "upon",
            "at",
            "after",
            "target",
            "targets",
            "targeting",
        ),
        "on",
    ),
    **dict.fromkeys(("in", "into"), "in"),
    **dict.fromkeys(("from", "off"), "from"),
    **{word: word for word in ("to", "for", "as", "of", "then")},
}
"""Each word that says which part follows, and the one that stands for its like."""
SMALL = (
    ASIDES | LEADS | HELPING | DETERMINERS | PRONOUNS | EVERY | FIRST_PERSON | frozenset(MARKERS)
) | _words("new more extra same through other own up down out over back some any little old whole very")
"""They make no difference to an order."""
NEVER_A_PREFIX = _words(
    "a an the and or but to of for on in at as by with my all it is not no me her him his"
)

IDIOMS = phrases(
    "would appreciate, would like you to, would like, would love, would prefer, would rather, would better, "
    "had better, want you to, think i will, think we will, guess i will, reckon i will, suppose i will, "
    "think i am going, think i would like, think i want, have decided, have chosen, decided to, plan to, "
    "intend to, planning to, wish to, time to, it is time, is time, have to, have got to, is going to, are "
    "going to, go ahead and, let me, let us, thank you, this turn, this round, this time, this go, this "
    "week, for now, right now, right away, straight away, at once, as well, as usual, as always, as before, "
    "as planned, as agreed, as suggested, of course, once again, once more, first of all, first off, first "
    "up, to start with, to begin with, after that, after all, for me, for myself, if possible, if i can, if "
    "i may, if you please, if you would, if that is ok, if that is okay, if that is alright, if you do not "
    "mind, that is all, that is it, all right, good old, why not, no problem, no worries, my move is, my "
    "move, my turn, my orders, my order, my plan, here goes, here is, here are, in that case, last but not "
    "least, while i am at it, you know what, by the way, as last turn, like last turn, as last time, like "
    "last time, nothing more, nothing else, that is everything, if it hits, if it works, on a hit, for "
    "sure, make sure, screw it, sod it, what the hell, what the heck, here we go, i guess, i reckon, i "
    "suppose, like you said, as you said, as you suggest, like you suggest, as you suggested, like you "
    "suggested, when you are, when you like, whenever you like, whenever you want, whenever you are, when "
    "the others are, if the others are, when everyone is, when everyone else is, when you can, when you get "
    "a chance, if you can, if you could, on my end, on my side, from my side, from my end, from me, on my "
    "behalf, at the same time, on top of that, in the meantime, sounds good, sounds great, to be safe, so "
    "far, for the win, at all, would you mind, be so kind as to, be kind enough to, feel like, fancy a, i "
    "am afraid, might as well, may as well, this first turn, my first turn, on her own, on his own, on its "
    "own, by me, off you go, for a while, for a bit, for the time being, for the moment, this one time, on "
    "this one, for a change, for starters, to kick off, in the end, in addition, as a start, one more time, "
    "if you will, if that works, if that is fine, if it is ok, if it is okay, if that is allowed, if "
    "allowed, as soon as possible, as ever, like before, like always, one more turn, another turn, for "
    "another turn, if it lands, if i hit, if successful, on success, have made up my mind, am happy to, "
    "would be happy to, would be great, would be lovely, would be nice, go on then, until further notice, "
    "at the moment, as follows, for good, mind you, make it official, on my account, for my sake, as soon "
    "as you like, as soon as you can, when we get there, that is my turn, that is my go, that is my move, "
    "that is mine, when you all are, when you get a sec, when you get a moment, like you say, and leave it "
    "at that, and see how it goes, and see what happens, you mention, you mentioned"
)
"""Small as a whole, whatever their words."""
APPROVALS = phrases(
    "is fine, are fine, will do, works for me, sounds like me, either, would you, will you, could you"
)
"""Small too, where nothing else follows in their phrase."""
MULTIPLE = "×"
"""With a number after it, the word for an amount of so many times a thing's price."""
_MULTIPLES = (
    *("double, twice, two times, 2 times, 2x", "triple, treble, three times, 3 times, 3x"),
    *(
        f"{word} times, {n} times, {n}x"
        for n, word in enumerate(("four", "five", "six", "seven", "eight", "nine", "ten"), 4)
    ),
)
_WHAT_IT_COST = "the price, the cost, its price, their price, what it cost, what they cost, what i paid"
SAYINGS = {
    words: word
    for word, sayings in {
        "daily": "once a day, once per day, once daily, one a day, one per day, a day, per day, each day, every day",
        "dearest": "most expensive, highest priced",
        "cheapest": "least expensive, lowest priced",
        "all": "the lot, the whole lot, the bunch",
        "want": "could do with",
        "later": "another time, some other time, next time, next go, next round, in a bit, in due course, shortly",
        "never": "over my dead body, in my dreams, in your dreams, when pigs fly",
        "proceed": "go ahead with",
        "rest": each("the other, the remaining", "two, three, four, 2, 3, 4"),
        "as": each("and i", "will be, are going to be, have agreed to be, want to be, would like to be"),
        "suggestions": "ready orders, ready order, ready ones",
        "alas": "here goes nothing, thanks for nothing, that is nothing, it is nothing",
        "helps": "come in handy, comes in handy",
        "beware": "watch out, watch it",
        "notice": "take it all in, keep track, lose track, on track",
        "automatically": each(
            "when, whenever, any time, if ever",
            "i can not do anything, i can do nothing, i can not respond, i can not answer, i have nothing",
        ),
        "any": "one of the, one of my, either of my, any of my",
        "every": "every single, each and every",
        "each": "apiece",
        "though": "even if",
        "suggested": "the price you suggest, the price you suggested, your suggested price",
        "maximum": "all the way up, as high as it goes",
        "lowest": "all the way down, as low as it goes",
        **{f"{MULTIPLE}{n}": each(often, _WHAT_IT_COST) for n, often in enumerate(_MULTIPLES, 2)},
    }.items()
    for words in phrases(sayings)
}
"""Each is read as one word."""
EXTREMES = {"cheapest": min, "dearest": max, "priciest": max}
REQUESTS = _words("can could would will may")
"""With "please", a question that opens so is an order."""
INVERTED = REQUESTS | _words("should shall do does did is are am was were have has must")
ASKING = _words("what who whom whose why how where which whether")

NEGATIONS = _words("not no never nobody none nothing neither nor without cannot stop avoid nah nope hardly")
HEDGES = _words(
    "maybe perhaps might may could would should probably possibly hopefully ideally tempted tempting wonder"
    " wondering thinking considering consider debating unsure undecided doubt wish hope hoping pretend "
    "imagine usually normally sometimes always almost nearly torn ought"
)
OTHER_TIMES = _words(
    "later whenever tomorrow soon eventually someday sometime future yet yesterday earlier already ago "
    "previously last was were had did been turn turns day days daily week point"
)
CONDITIONS = _words("if unless when once until whether or either otherwise else provided assuming depending")
REPORTING = _words(
    "say says said saying tell tells told suggest suggests suggested advice advises advised wrote asked "
    "asks wants thinks example eg idea option options remind"
)
DOUBTS = NEGATIONS | HEDGES | OTHER_TIMES | CONDITIONS | REPORTING
"""A clause with one of these is no order."""
RETRACTIONS = phrases(
    "kidding, joking, joke, jk, nah, scratch that, never mind, nevermind, second thought, second thoughts, "
    "no wait, wait no, actually no, forget that, forget it, ignore that, cancel that, changed my mind, as "
    "if, not really, or not"
)
SUBJECTS = _words("i we he she they it you that there")
REASONS = _words(
    "because since cos coz cuz bc which who while whilst before though although hoping seeing given"
)
TURNING = _words(
    "than unlike opposite against except excluding besides anything something anyone whoever whatever "
    "whichever else near beside like similar cheaper dearer cheapest best half less fewer most least you your "
    "behalf can keep forget skip ignore wait until before weekend monday tuesday wednesday thursday friday "
    "saturday sunday save saving spare leave often max maximum"
)
"""Among words that an order does not know, these may turn it into another."""
PAST = _words(
    "sold bought sent took got gave made went came saw stole lost won chose paid kept left threw drew met "
    "thought meant forgot spent found ran brought caught fought held hid knew swam snuck crept"
)
"""Those that do not end in -ed."""
PRESENT = {"sold": "sell", "bought": "buy", "sent": "send", "took": "take", "gave": "give", "chose": "choose"}
SUPPOSING = _words(
    "what would happen happens if whether look like do is are legal allowed work works odds chance chances can "
    "could you how tell show see check test try only want receipt actually yet"
)
"""With these, an order is put as a question about it."""
WRITING = _words(
    "put add write jot record note save enter print publish here item entry line column bit piece one known "
    "official sheet"
)
"""They may stand in the words that introduce a text: "Here is one for the gazette"."""
PRAISE = _words("amazing gorgeous fun lovely cosy cozy nice best perfect wonderful cool exciting brilliant")
ENDING = _words(
    "end drop break lapse expire quit cut ditch dump remove finish terminate cease dissolve revoke"
)
"""Beside a verb that is not theirs, they ask for its opposite: "end my friendship with Eve"."""
PUTTING_AWAY = _words("drop stow sheathe holster pocket abandon ignore toss lose hide away down aside")
DIRECTIONS = _words(
    "past through across up over after down around round toward towards under between ahead forward onward closer "
    "aboard along in into"
)
INDEFINITE = _words("someone somebody everyone everybody anyone anybody")
FIGURATIVE = _words(
    "glance look peek smile grin wink yawn laugh laughter giggle tear urge impulse feeling temptation panic "
    "fear nerve sleep bed bedroll blanket hammock myself bite sip nap kiss joke teasing work inbox email "
    "phone life weekend traffic office"
)
"""After a verb, they show that it names no deed: "I fight back tears"."""
COMMON = SMALL | DOUBTS | SUBJECTS | COURTESY | REASONS | ASKING | INVERTED | {"here"}
"""No thing of a game's is meant by one of these."""
_ORDINALS = "first second third fourth fifth sixth seventh eighth"
ORDINALS = {word: n for n, word in enumerate(_ORDINALS.split(), 1)}
ALSO_NAMES = _words("will may")
"""With a capital, in the midst of a sentence."""
FURTHER = _words("another second third more extra")
KEEPING = _words("keep stay remain continue renew still keeping staying maintain same")
TAGS = phrases("would you, will you, could you, can you, ok, okay, yeah, please, pls, alright")
"""At the end of an order, they do not make it a question."""
EXCEPT = _words("except excluding bar besides apart")
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
NUMBERS = {form: n for n, word in enumerate(_NUMBERS.split()) for form in (word, f"{word}s", f"{word}es")}
del NUMBERS["ones"]
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
AMOUNTS = {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
MONEY = _words("quid buck coin dollar pound euro gold")
SCALES = {"hundred": 100, "thousand": 1000, "grand": 1000}
TIMES = {
    "twice": 2,
    "thrice": 3,
    "couple": 2,
    **{form: n for n in range(2, 10) for form in (f"x{n}", f"{n}x")},
}
SECRECY = _words(
    "secret secrets secretly private privately hidden confidential confidentially spoiler spoilers self myself"
)
BOOKKEEPING = _words("reminder reminders remember memo todo gm dm players twist aside")
"""In a GM's heading, they show that what follows is no part of the story."""
ADDRESSING = _words(
    "to for only just alone eyes whisper whispers whispering whispered psst pm dm aside note message"
)
READY_MADE = _words("suggested recommended sample default even evenly equal equally standard")
CONTRACTIONS = {
    "let's": "let us",
    "lets": "let us",
    "lemme": "let me",
    "im": "i am",
    "ill": "i will",
    "ive": "i have",
    "id": "i would",
    "thats": "that is",
    "won't": "will not",
    "can't": "can not",
    **{
        f"{word}nt": f"{word} not"
        for word in ["do", "does", "did", "is", "was", "should", "would", "could", "have", "wo", "ca"]
    },
    **{
        f"{word}'s": f"{word} is"
        for word in ["it", "that", "he", "she", "what", "who", "there", "here", "how", "where"]
    },
    "&": "and",
    "+": "and",
    "@": "at",
    "w/": "with",
    "w": "with",
    "u": "you",
    "n": "and",
    "1st": "first",
    "2nd": "second",
    "3rd": "third",
    "till": "until",
    "til": "until",
    "defence": "defense",
    "rumor": "rumour",
}
ENDINGS = {"n't": "not", "'ll": "will", "'m": "am", "'re": "are", "'ve": "have", "'d": "would"}


@lru_cache(maxsize=8192)
def singular(word: str) -> str:
    if word.endswith("men"):
        return f"{word[:-3]}man"
    if word.endswith(("shes", "ches", "sses", "xes")) and len(word) > 5:
        return word[:-2]
    if word[-2:-1].isdigit():
        return word.removesuffix("s")
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word


def inflected(verb: str) -> set[str]:
    """Its forms in the present. The past is never an order."""
    stem = verb.removesuffix("e")
    return {
        verb,
        f"{verb}s",
        f"{verb}es",
        f"{verb[:-1]}ies",
        f"{verb}ing",
        f"{stem}ing",
        f"{verb}{verb[-1]}ing",
    }


def are_opposites(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return any(long == prefix + short for prefix in ("un", "de", "dis", "non", "no"))
