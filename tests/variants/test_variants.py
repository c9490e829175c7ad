"""Variant files are read, refused and described."""

import tomllib
from datetime import timedelta
from pathlib import Path

import pytest

from pbem.engine.settings import merged
from pbem.errors import Refused
from pbem.files.validation import Invalid
from pbem.games import KINDS
from pbem.offline.trial import try_out
from pbem.variants.blank import blank_variant
from pbem.variants.policy import Policy
from pbem.variants.standard_values import standard_settings, standard_values
from pbem.variants.theme_table import ThemeTable
from pbem.variants.variant import Difference, differences, load_variant, parse_variant, shipped_variants
from tests.support.command_line import pbem
from tests.support.tiny import Tiny


def saved(text, name="mine.toml"):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def test_a_variant_changes_what_it_names_in_any_spelling(auction):
    text = 'Rules = "Auction"\nCOINS = 20\n[Hall]\nopen-late = true\n[prizes."old vase"]\nworth = 4'
    text += '\n[host]\ngrace = "2h"'
    variant = load_variant(None, saved(text))
    assert (variant.settings.coins, variant.settings.rounds, variant.settings.hall.open_late) == (20, 3, True)
    assert {name: prize.worth for name, prize in variant.settings.prizes.items()} == {
        "Old Vase": 4,
        "Clock": 5,
    }
    assert variant.policy.grace == timedelta(hours=2)
    assert variant.game().settings is variant.settings
    assert parse_variant("auction", text, "your mail") == variant


def test_no_source_is_the_standard_game_and_a_name_is_a_shipped_variant(auction):
    assert load_variant("auction", None).settings == standard_settings("auction")
    assert load_variant("auction", Path("lavish")).settings.coins == 500
    assert load_variant(None, Path("lavish")).kind == "auction"
    assert "lavish\n    Deep pockets.\n" in pbem("variant", "list", "auction").out
    with pytest.raises(Refused, match="Did you mean lavish"):
        load_variant("auction", Path("lavsih"))
    with pytest.raises(Refused, match=r"gone\.toml does not exist"):
        load_variant("auction", Path("gone.toml"))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("coin = 3", 'coin is not a known key: did you mean "coins"?'),
        ('coins = "many"', "coins must be a whole number."),
        ("coins = true", "coins must be a number, not true or false."),
        ("coins = 0", "coins must be at least 1."),
        ("coins = 3\nCoins = 4", "coins is given twice"),
        ('schedule = "daily 18:00"', "schedule is in the wrong table: it belongs under [host]."),
        ("[host]\ncoins = 3", "host.coins is in the wrong table"),
        ("[hosts]\naway_days = 3", 'did you mean "host"?'),
        ('[host]\ntimezone = "Mars/Olympus"', "host.timezone: "),
        ("host = false", "host must be a table."),
        (
            "[prizes]\nClok = false",
            'prizes.Clok cannot be removed, because there is no such entry. Did you mean "Clock"?',
        ),
        ('rules = "tiny"', "rules is tiny, but auction was asked for"),
        ('rules = "auktion"', "Did you mean auction?"),
        ('include = ["../other.toml"]', "outside the variant's folder"),
        ('include = ["mien.toml"]', 'Did you mean "mine.toml"?'),
        ("include = 3", "include must be a list of files"),
        ('templates = "look"', "templates names look, which is not in the variant's folder"),
    ],
)
def test_a_fault_is_refused_with_file_key_and_reason(auction, text, reason):
    ran = pbem("variant", "check", saved(text), "--rules", "auction")
    assert (ran.status, ran.out, ran.err.count("\n")) == (1, "", 1)
    assert ran.err.startswith("mine.toml: ")
    assert reason in ran.err


def test_a_variant_must_say_which_rules_it_is_for(auction):
    with pytest.raises(Refused, match=r'begin the file with rules = .*"auction"'):
        load_variant(None, saved("coins = 3"))


def test_included_files_are_merged_and_named_in_their_own_faults(auction):
    main = saved(
        'rules = "auction"\ninclude = ["more.toml"]\ncoins = 7\n[prizes.Hat]\nworth = 1', "set/mine.toml"
    )
    saved("coins = 6\n[prizes]\nClock = false\nRug = { worth = 2 }", "set/more.toml")
    settings = load_variant(None, main).settings
    assert (settings.coins, list(settings.prizes)) == (7, ["Old Vase", "Rug", "Hat"])
    saved("[prizes.Rug]\nwroth = 2", "set/more.toml")
    with pytest.raises(Refused, match=r'^set/more\.toml: prizes\.Rug\.wroth .* "worth"'):
        load_variant(None, main)


@pytest.mark.parametrize(
    ("kind", "text", "key"),
    [
        ("duel", "energy = { start = 9, most = 8 }", "energy.start"),
        ("duel", "energy.start = true", "energy.start"),
        ("dungeon", "sexy.start = 7", "sexy.start"),
        ("dungeon", "ladder = [4, 0]", "ladder[2]"),
        ("lostworlds", "map.known_troves = 400", "map.known_troves"),
        ("shoehunt", "servants.most = 0", "servants.most"),
    ],
)
def test_a_fault_carries_its_key_and_names_the_file_that_gave_it(auction, kind, text, key):
    saved(text, "more.toml")
    with pytest.raises(Invalid, match=r"^more\.toml: ") as caught:
        load_variant(kind, saved('include = ["more.toml"]'))
    assert caught.value.key == key


@pytest.mark.parametrize("line", ['include = ["more.toml"]', 'Templates = "."'])
def test_a_mailed_variant_may_name_no_file(auction, line):
    saved("coins = 6", "more.toml")
    with pytest.raises(Refused, match="cannot be used by mail"):
        parse_variant("auction", line, "your mail")


def test_templates_replace_only_the_games_own_and_the_hosts(auction):
    variant = saved('rules = "tiny"\ntemplates = "look"')
    saved("<p>Welcome</p>", "look/invitation.html")
    assert load_variant(None, variant).templates == {"tiny/invitation.html": "<p>Welcome</p>"}
    saved("", "look/web/base.html")
    with pytest.raises(Refused, match="replaces none of this game's templates"):
        load_variant(None, variant)


def test_differences_are_in_words_and_keep_a_gms_library_secret(auction, monkeypatch):
    text = """coins = 1000
        rounds = 4
        hall = { open_late = true, sign = "In", rows = [] }
        prizes = { Clock = false, "Old Vase" = { worth = 77 }, Hat = { worth = 1 }, Rug = { worth = 1 } }"""
    variant = parse_variant("auction", text, "mine")
    assert differences(variant) == [
        Difference("coins", "10", "1,000", "what each player starts with"),
        Difference("rounds", "3", "4", "How many prizes are sold."),
        Difference("hall.open_late", "no", "yes", "The hall."),
        Difference("hall.sign", "No # here", "In", "over the door"),
        Difference("hall.rows", "1, 2,000", "none", "front"),
        Difference("prizes.Old Vase", "", "changed", ""),
        Difference("prizes.Clock", "", "removed", ""),
        Difference("prizes.Hat", "", "added", ""),
        Difference("prizes.Rug", "", "added", ""),
    ]
    monkeypatch.setattr(auction, "has_gm", True)
    assert differences(variant)[5:] == [
        Difference("prizes", "", what, "") for what in ("changed", "removed", "added")
    ]


@pytest.mark.parametrize("kind", [*KINDS, "auction"])
def test_a_new_variant_is_valid_whichever_line_is_uncommented(auction, kind):
    text = pbem("variant", "new", kind).out
    lines = text.splitlines()
    assert parse_variant(None, text, "new") == load_variant(kind, None)
    values = [at for at, line in enumerate(lines) if line.startswith("# ")]
    assert len(values) >= len(Policy.model_fields) + 2
    for at in values:
        alone = [
            line[2:] if n == at else line for n, line in enumerate(lines) if n == at or line.startswith("[")
        ]
        changes = tomllib.loads("\n".join(alone))
        Policy.model_validate(changes.pop("host"))
        ThemeTable.model_validate(changes.pop("theme"))
        assert merged(standard_values(kind), changes) == standard_values(kind)
    everything = "\n".join(line.removeprefix("#") for line in lines)
    assert parse_variant(None, everything, "new").settings == standard_settings(kind)


@pytest.mark.parametrize(("kind", "table"), [("shoehunt", "words"), ("dungeon", "narration")])
def test_a_table_with_fixed_keys_is_printed_whole_and_not_called_a_library(kind, table):
    (block,) = [block for block in blank_variant(kind).split("\n\n") if f"[{table}]" in block]
    assert "A library" not in block
    inner = [key for key in standard_values(kind)[table] if f"# {key} = " not in block]
    assert all(f"[{table}.{key}]\n# " in blank_variant(kind) for key in inner)


def test_a_new_variant_carries_the_comments(auction):
    text = blank_variant("auction")
    assert "# How many prizes are sold." in text
    assert "## The hall.\n[hall]" in text
    assert Policy.model_fields["grace"].description in text


@pytest.mark.parametrize(
    ("kind", "path"),
    [pytest.param(k, path, id=f"{k}-{name}") for k in KINDS for name, path in shipped_variants(k).items()],
)
def test_every_shipped_variant_passes_its_trial(kind, path, monkeypatch):
    monkeypatch.setattr("pbem.offline.trial.ROUNDS", 3)
    variant = load_variant(None, path)
    assert variant.kind == kind
    assert variant != load_variant(kind, None)
    assert try_out(variant) > 0


def test_the_check_lists_what_differs_and_the_rulebook_marks_it(auction):
    path = saved('rules = "tiny"\ncoins = 44\n[host]\npress = ["public"]')
    checked = pbem("variant", "check", path)
    assert checked.status == 0
    for words in ("for 2 to 4 players", "coins: 44 (standard: 10)", "press: public"):
        assert words in checked.out
    assert "starts with *44* coins" in pbem("rules", "tiny", "--variant", path).out
    assert "<mark>44</mark>" in pbem("rules", "--variant", path, "--html").out
    standard = pbem("rules", "tiny").out
    assert "starts with 10 coins" in standard
    assert "#STATUS" in standard


def test_the_check_refuses_values_that_seat_nobody_or_break_the_rules(auction, monkeypatch):
    def too_few(self, seats):
        raise Refused("There are too few prizes.")

    path = saved('rules = "tiny"')
    assert "takes 2 to 4 players, not 5" in pbem("variant", "check", path, "--players", 5).err
    monkeypatch.setattr(Tiny, "play_turn", lambda *given: 1 / 0)
    assert (
        "mine.toml: A trial game with these values failed (ZeroDivisionError"
        in pbem("variant", "check", path).err
    )
    monkeypatch.setattr(Tiny, "check_seats", too_few)
    assert pbem("variant", "check", path).err == "mine.toml: There are too few prizes.\n"


@pytest.mark.parametrize("table", ["money", "host", "theme.words"])
def test_a_key_for_the_top_of_the_file_is_sent_there(table):
    with pytest.raises(Refused, match=rf"templates stands in the table \[{table}\]: move it to the top"):
        parse_variant("shoehunt", f'[{table}]\ntemplates = "mine"', "v.toml")
