"""An organizer's templates are used, kept in a sandbox, and tried out at set-up."""

import re
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest

from pbem.errors import Refused
from pbem.games import KINDS
from pbem.offline.trial import try_out
from pbem.reports.letter import as_text
from pbem.reports.renderer import Renderer
from pbem.resources import resource
from pbem.testing.playing import report_of, table_of
from pbem.variants.variant import load_variant
from tests.support.tiny import Bid


def variant_with(**templates):
    return replace(
        load_variant("tiny", None), templates={f"tiny/{name}.html": text for name, text in templates.items()}
    )


def alices_report(**templates):
    variant = variant_with(**templates)
    table = table_of(variant.game(), 1)
    table.play_turn(lambda seat: [Bid(2 if seat == "alice" else 7)])
    return as_text(
        report_of(table.game, table.moves[-1], "alice").render(Renderer(table.game, variant.templates))
    )


def test_a_file_of_phrases_need_hold_only_those_that_it_changes():
    report = alices_report(notices="{% macro paid(n) %}Farewell, {{ n.coins }} coins!{% endmacro %}")
    assert "Farewell, 2 coins!" in report
    assert "bob won the prize" in report


def test_a_template_can_wrap_the_shipped_one():
    report = alices_report(report='<p>Club night.</p>{% include "standard/tiny/report.html" %}')
    assert report.index("Club night.") < report.index("You hold 8 coins.")


@pytest.mark.parametrize(
    "expression",
    [
        "view.__class__",
        "say._context",
        "cycler.__init__.__globals__",
        "'{0.__class__}'.format(view)",
        "view|attr('__dict__')",
        "view.prizes.clear()",
        "settings.parse_raw('{}')",
        "settings.model_copy()",
        "'x' * 2000000",
        "9 ** 2000",
        "(9 ** 999) ** 999",
    ],
)
def test_a_template_cannot_reach_pythons_internals(expression):
    with pytest.raises(Refused, match=r"tiny/report\.html fails at line 1: templates may not do this"):
        alices_report(report=f"{{{{ {expression} }}}}")


def grown(start, step):
    return (
        f"{{% set ns = namespace(x={start}) %}}"
        f"{{% for _ in range(99) %}}{{% set ns.x = {step} %}}{{% endfor %}}{{{{ ns.x }}}}"
    )


STEPS, TEXT = "it takes too many steps", "it writes too much text"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("{% for a in range(99999) %}{% for b in range(99999) if false %}{% endfor %}{% endfor %}", STEPS),
        ("{% for a in range(99999) %}{{ range(99999)|sum }}{% endfor %}", STEPS),
        ("{% macro m(n) %}{% if n and (m(n - 1) or m(n - 1)) %}{% endif %}{% endmacro %}{{ m(60) }}", STEPS),
        ("{% for a in [1, 2] recursive %}{{ loop([1, 2]) if loop.depth < 60 }}{% endfor %}", STEPS),
        (grown("'ab'", "ns.x ~ ns.x"), STEPS),
        (grown("[1]", "ns.x + ns.x"), STEPS),
        (grown("[1]", "[ns.x, ns.x]"), STEPS),
        (grown("1", "namespace(a=ns.x, b=ns.x)"), STEPS),
        (grown("3", "ns.x * ns.x"), STEPS),
        (grown("'aa'", "ns.x|replace('a', ns.x)"), STEPS),
        (grown("'aa'", "ns.x.replace('a', ns.x)"), STEPS),
        ("{{ 'a'|center(10000000000000) }}", STEPS),
        ("{% for a in range(999) %}" + "word " * 500 + "{% endfor %}", TEXT),
        ("{% set kept %}{% for a in range(999) %}{{ 'word ' * 500 }}{% endfor %}{% endset %}", TEXT),
    ],
    ids=lambda value: value[:60],
)
def test_a_template_that_would_run_away_is_stopped(source, cause, monkeypatch):
    monkeypatch.setattr("pbem.reports.budget._STEPS", 5000)
    monkeypatch.setattr("pbem.reports.budget._TEXT", 50_000)
    with pytest.raises(Refused, match=rf"^The template tiny/report\.html fails at line 2: {cause}"):
        alices_report(report=f"\n{source}")


def test_the_budget_grows_with_what_there_is_to_tell_and_is_new_for_each_mail():
    renderer = Renderer(None, {"long.html": "{{ story|prose }}", "short.html": "{{ 'a' * 900000 }}"})
    assert len(renderer.fragment("long.html", story="On and on. " * 300_000)) > 3_000_000
    assert renderer.fragment("short.html") == renderer.fragment("short.html")


def test_a_template_cannot_read_a_file(tmp_path):
    private = tmp_path / "private.json"
    private.write_text('{"coins": 777, "rounds": 1}')
    for source in (
        f'{{% include "{private}" %}}',
        f'{{% include "standard/{private}" %}}',
        '{% include "../pyproject.toml" %}',
        f'{{{{ settings.parse_file("{private}") }}}}',
    ):
        with pytest.raises(Refused, match=r"no template called|may not do this"):
            alices_report(report=source)


def test_a_template_has_only_its_own_seats_data():
    assert "coins=8" in alices_report(report="{{ view }} {{ notices }}")
    everything = alices_report(
        report="{{ view }} {{ notices }} {{ ask }} {{ ready }} {{ rules }} {{ settings }}"
    )
    assert "coins=7" not in everything
    assert "coins=3" not in everything
    for name in (
        "state",
        "views",
        "seed",
        "game.view",
        "say(namespace(phrases='tiny/notices.html', kind='paid'))",
    ):
        with pytest.raises(Refused):
            alices_report(report=f"{{{{ {name} }}}}")


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("report", "\n{% if view.coins %}", "line 2: Unexpected end of template"),
        ("report", "\n\n{{ view.purse }}", "line 3: .*View has nothing called 'purse'"),
        ("report", "{% if outcome %}{{ 1 / 0 }}{% endif %}", "line 1: division by zero"),
        ("report", '{% include "tiny/report.html" %}', "line 1: it includes or calls itself"),
        ("notices", "{% macro paid(n) %}\n{{ n.cost }}{% endmacro %}", "line 2: .*'cost'"),
        ("rulebook", "{{ value('coinz') }}", "line 1: .*coinz"),
        ("invitation", "{{ view|shiny }}", "line 1: No filter named 'shiny'"),
        ("chronicle", "{{ chapters[99].turn }}", "line 1: .*no element 99"),
    ],
)
def test_a_broken_template_is_found_at_set_up_and_told_in_a_sentence(name, source, cause):
    with pytest.raises(Refused, match=rf"^The template tiny/{name}\.html fails at {cause}[^\n]*\.$"):
        try_out(variant_with(**{name: source}))


@pytest.mark.parametrize("kind", KINDS)
def test_the_shipped_templates_work_in_the_sandbox(kind, monkeypatch):
    monkeypatch.setattr("pbem.offline.trial.ROUNDS", 12)
    variant = replace(load_variant(kind, None), templates={f"{kind}/invitation.html": "<p>Welcome.</p>"})
    assert try_out(variant) > 0


@pytest.mark.parametrize("own_report", [True, False])
@pytest.mark.parametrize("kind", ["duel", "dungeon", "lostworlds", "shoehunt"])
def test_copies_of_a_releases_templates_work_beside_todays(kind, own_report, monkeypatch):
    monkeypatch.setattr("pbem.offline.trial.ROUNDS", 8)
    monkeypatch.setattr("pbem.offline.trial._RECEIPTS", 4)
    with tarfile.open(Path(__file__).with_name("templates-0.2.0.tar.xz")) as release:
        names = [name for name in release.getnames() if name.startswith(f"{kind}/")]
        own = {
            name: release.extractfile(name).read().decode()
            for name in names
            if name.endswith("/report.html") == own_report
        }
    assert all(resource(f"templates/{name}").is_file() for name in names)
    assert try_out(replace(load_variant(kind, None), templates=own)) > 0


def test_a_report_that_does_not_place_the_ready_orders_has_them_once_below_it():
    for source, order in (("<p>News.</p>", 1), ("{{ ready_orders }}<p>News.</p>", -1)):
        assert (
            re.findall(r"News|Ready orders", alices_report(report=source))
            == ["News", "Ready orders"][::order]
        )
