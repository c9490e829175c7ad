"""Whatever variant passes the check plays to its end, or to a turn cap, without an error.

PBEM_VARIANTS=500 tries that many variants of each game instead of a few.
"""

import os
from itertools import islice
from typing import Literal, get_args, get_origin

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from pbem.engine.inputs import End
from pbem.engine.settings import merged, rule_values
from pbem.errors import Refused
from pbem.games import KINDS, game_class
from pbem.offline.seating import bot_seats, player_counts
from pbem.records.chronicle import chronicle
from pbem.reports.renderer import Renderer
from pbem.reports.rulebook import rulebook
from pbem.testing.playing import as_lines, nested, random_player, record_of, report_mail, send, table_of
from pbem.variants.standard_values import game_with, standard_settings, standard_values

VARIANTS = int(os.environ.get("PBEM_VARIANTS", 4))
CAP = 40


def field_of(standard, key):
    *tables, name = key.split(".")
    for table in tables:
        standard = standard[table] if isinstance(standard, dict) else getattr(standard, table)
    return None if isinstance(standard, dict) else type(standard).model_fields[name]


def others(value, field=None):
    """Values like this one, with the ends of its range as likely as anything between them."""
    if field and get_origin(field.annotation) is Literal:
        return st.sampled_from(get_args(field.annotation))
    if isinstance(value, bool):
        return st.just(not value)
    if isinstance(value, int | float):
        bounds = [
            getattr(m, end)
            for m in (field.metadata if field else ())
            for end in ("ge", "le")
            if hasattr(m, end)
        ]
        near = [0, 1, -1, value - 1, value + 1, value // 2, value * 2, value * 10, value * 1000]
        return st.sampled_from(bounds or near) | st.sampled_from(near)
    if isinstance(value, list):
        reshaped = st.sampled_from([[], value[:1], value[1:], value[::-1], value * 2, value[:1] * len(value)])
        return reshaped | st.tuples(*(st.just(entry) | others(entry) for entry in value)).map(list)
    return st.just(value)


def passes(kind, changes):
    """What the check decides, without the time that it takes to word a refusal."""
    rules = game_class(kind)
    try:
        bot_seats(rules(rules.settings_type.model_validate(merged(standard_values(kind), changes))))
    except (Refused, ValidationError):
        return False
    return True


@st.composite
def changes_to(draw, kind):
    """Each change that is refused is left out, so that most variants keep several."""
    standard = standard_settings(kind)
    values, kept = rule_values(standard), {}
    keys = draw(st.permutations(list(values)))
    for key in keys[: draw(st.sampled_from([3, 8, 20, 60]))]:
        changed = kept | {key: draw(others(values[key], field_of(standard, key)))}
        kept = changed if passes(kind, nested(changed)) else kept
    changes = nested(kept)
    for name in standard.content:
        entries = standard_values(kind).get(name)
        if isinstance(entries, dict) and entries:
            tries = (changes | {name: changed} for changed in draw(library_changes(entries)))
            changes = next((changed for changed in tries if passes(kind, changed)), changes)
    return changes


@st.composite
def library_changes(draw, entries):
    """Most entries removed, or one field changed in all of them. Milder changes follow, to fall back on."""
    names = list(entries)
    chosen = draw(st.sampled_from(names))
    if draw(st.booleans()) or not isinstance(entries[chosen], dict) or not entries[chosen]:
        return [dict.fromkeys(gone, False) for gone in (names[1:], names[names.index(chosen) :], [chosen])]
    key = draw(st.sampled_from(list(entries[chosen])))
    holders = [name for name in names if isinstance(entries[name], dict) and key in entries[name]]
    value = draw(others(entries[chosen][key]) | st.sampled_from([entries[name][key] for name in holders]))
    return [{name: {key: value} for name in changed} for changed in (holders, [chosen])]


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=VARIANTS, phases=[Phase.generate])
@given(data=st.data())
def test_a_variant_that_passes_the_check_plays_without_an_error(kind, data):
    game = game_with(kind, data.draw(changes_to(kind), label="changes"))
    players = data.draw(st.sampled_from(list(islice(player_counts(game), 9))), label="players")
    seed, at_random = (
        data.draw(st.integers(0, 999), label="seed"),
        data.draw(st.booleans(), label="random orders"),
    )
    table = table_of(game, seed, players)
    for ask in table.asks()[:1]:
        send(game, table.state, ask.seat, as_lines(table.bot(ask.seat)))
    if not table.play_out(CAP, random_player(table, seed) if at_random else None):
        table.apply(End())
    assert table.outcome
    for move in (table.moves[0], table.moves[len(table.moves) // 2], table.moves[-1]):
        for seat in list(move.step.report_to)[:1]:
            assert report_mail(game, move, seat)[0].text
    assert rulebook(Renderer(game), game, standard_settings(kind), for_gm=True)
    assert chronicle(record_of(table, "trial"))
