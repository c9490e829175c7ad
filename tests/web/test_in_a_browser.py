"""A player's and a GM's work in Chromium."""

import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from pbem.practice.game import ADDRESS, go_on, practice_game
from pbem.variants.variant import load_variant
from pbem.web.app import make_app
from pbem.web.serving import serving
from tests.support.live import PBEM, wait_for
from tests.support.ports import Port
from tests.support.web import EVERY_WAY, ON_SQLITE, serious_faults

pytestmark = ON_SQLITE
expect.set_options(timeout=15_000)


def press(page, words):
    page.get_by_role("button", name=words).first.click()


def go(page, words):
    page.get_by_role("link", name=words, exact=True).first.click()


@EVERY_WAY
def test_a_turn_in_which_one_player_writes_and_another_uses_the_page(hunt, browsers, phone, script):
    page = browsers.open("alice", phone=phone, script=script, dark=phone)
    go(page, "spring")
    if not script:
        go(page, "See and give orders")
    press(page, "Take the suggested orders")
    expect(page.locator("#receipt")).to_contain_text("STATS")
    go(page, "Enemy")
    page.get_by_label("player", exact=True).select_option("carol")
    assert not script or serious_faults(page) == []
    press(page, "Add this order")
    expect(page.locator("#receipt")).to_contain_text("ENEMY carol")
    page.get_by_label("Or type it").fill("HIRE S9")
    press(page, "Send")
    expect(page.locator("#receipt")).to_contain_text("Refused")
    expect(page.get_by_label("Or type it")).to_have_value("HIRE S9")
    page.get_by_label("Or type it").fill("HIRE H1")
    press(page, "Send")
    expect(page.locator("#receipt")).to_contain_text("HIRE H1")
    press(page, "I am ready")
    expect(page.locator("#standing")).to_contain_text("Nothing more is needed")
    hunt.reply("bob", "FRIEND alice", "READY")
    hunt.reply("carol", "READY")
    hunt.tick(seconds=1)
    if not script:
        go(page, "Table")
    expect(page.get_by_role("heading", name="Report on turn 1")).to_be_visible()
    with hunt.locked() as game:
        assert list(game.view(game.seat("alice")).friends) == ["bob"]
    go(page, "Press")
    page.get_by_label("bob", exact=True).check()
    page.get_by_label("Message").fill("Well met.")
    press(page, "Send it signed")
    expect(page.locator(".bubble")).to_contain_text("Well met.")
    assert not script or serious_faults(page) == []
    assert "Well met." in hunt.tick()[-1]


@EVERY_WAY
def test_a_gm_approves_sets_a_scene_and_tells_the_story(club, browsers, phone, script):
    club.new("dungeon", ("alice", ("gina", "gm")))
    club.reply("alice", "SUGGESTED")
    page = browsers.open("gina", phone=phone, script=script)
    go(page, "spring")
    for order, label in (("Approve", None), ("Scene", "name")):
        if not script:
            go(page, "Orders")
        go(page, order)
        scene = label and page.get_by_label(label, exact=True).input_value()
        press(page, "Add this order")
        turn = club.row().turn
        press(page, "Play this move")
        wait_for(lambda: club.tick(seconds=1) is None or club.row().turn > turn, "the move", 20)  # noqa: B023
        go(page, "Screen")
    expect(page.locator("#table")).to_contain_text(scene)
    assert not script or serious_faults(page) == []
    go(page, "Story")
    page.get_by_label("What happens next").fill("The door *creaks* open.")
    press(page, "Tell it")
    expect(page.locator(".story")).to_contain_text("The door creaks open.")
    assert not script or serious_faults(page) == []
    assert "creaks" in club.tick()[-1]


def test_a_pick_narrows_the_lists_below_it(club, browsers):
    club.new(values={"henchmen": {"hire": 100}})
    club.reply("alice", "HIRE H1")
    club.to_deadline()
    page = browsers.open("alice")
    page.goto("/games/1/orders?order=attack.0")
    for victim, partner in (("carol", "bob"), ("bob", "carol")):
        page.get_by_label("victim").select_option(victim)
        expect(page.get_by_label("partner", exact=True).locator("option")).to_have_text([partner])


def is_desk(request):
    return request.headers.get("x-part") == "desk"


def test_on_a_phone_a_card_is_played_without_leaving_the_table(browsers, database_url):
    with practice_game(load_variant("duel", None), "Robin", None, 3, gm=False) as game:
        game.stop_clock()
        with serving(make_app(game.host, ADDRESS, go_on), "127.0.0.1", 0) as address:
            page = browsers.open(address=address, phone=True)
            expect(page.locator("#composer")).to_be_visible()
            # A quick finger picks a card before the desk of the next page has arrived.
            held = []
            page.route("**/orders", lambda way: held.append(way) if is_desk(way.request) else way.fallback())
            with page.expect_request(is_desk):
                press(page, "Play the suggested move")
            page.locator(".pick", has_text="Gracious Hostess").click()
            held.pop().continue_()
            expect(page.locator("#order")).to_contain_text("costs 4 energy")
            page.keyboard.press("Escape")
            (card := page.locator(".pick", has_text="Our Song")).click()
            expect(page.get_by_label("card", exact=True)).to_have_value("Our Song")
            expect(target := page.get_by_label("targets 1, part 1")).to_have_count(0)
            page.get_by_label("card", exact=True).select_option("Elopement")
            target.select_option("M2")
            assert serious_faults(page) == []
            press(page, "Add this order")
            expect(page.locator("#bar")).to_contain_text("CAST Elopement ON M2")
            expect(page.locator("#order")).to_have_count(0)
            expect(card).to_be_in_viewport()
            expect(page.get_by_role("button", name="Play this move")).to_be_in_viewport()
            press(page, "SUMMON Gracious Hostess")
            expect(page.locator("#bar")).to_contain_text("2 orders")
            press(page, "Play this move")
            expect(page.locator("#table")).to_contain_text("V1 Gracious Hostess")


@contextmanager
def command(*words):
    process = subprocess.Popen([*PBEM, *map(str, words)], stdout=subprocess.PIPE, text=True)
    try:
        yield process
        process.terminate()
        assert process.wait(30) == 0
    finally:
        process.kill()
        process.communicate()


def test_pbem_play_needs_no_home_and_no_sign_in(browsers, monkeypatch, database_url):
    monkeypatch.setenv("BROWSER", "true")
    with command("play", "--seed", 1) as process:
        page = browsers.open(address=process.stdout.readline().strip())
        press(page, "Take the suggested orders")
        expect(page.locator("#receipt")).to_contain_text("STATS")
        press(page, "End the turn")
        expect(page.get_by_role("heading", name="Report on turn 1")).to_be_visible()


@pytest.mark.parametrize("word", ["run", "web"])
def test_a_home_is_served_by_both_commands(club, word):
    import requests

    port = Port()
    port.release()
    club.configure(f'[web]\nurl = "http://localhost:{port.number}"\nport = {port.number}')
    with command("--home", club.home, word) as process:
        assert any("The pages are at" in process.stdout.readline() for _ in range(3))
        with requests.Session() as session:
            session.trust_env = False
            assert "Sign in" in session.get(f"http://127.0.0.1:{port.number}", timeout=30).text
        second = subprocess.run(
            [*PBEM, "--home", club.home, word], capture_output=True, text=True, timeout=60
        )
        assert second.returncode == 1 and "cannot be served" in second.stderr
