"""Reports that other processes write are the same, and none is lost when such a process fails."""

import os
import signal
from functools import partial
from operator import call
from pathlib import Path

import pytest

from pbem.reports import spare_cores
from pbem.reports.letter import Finish
from pbem.reports.renderer import Renderer
from pbem.reports.turn_mail import in_mail
from pbem.testing.playing import report_of, table_of
from pbem.variants.variant import load_variant
from tests.support.live import wait_for


def started():
    cores = spare_cores.SpareCores()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spare_cores, "cores", lambda: 2)
        cores.start()
    wait_for(lambda: len(set(cores.map(call, [os.getpid] * 2))) == 2, "the helper")
    return cores


@pytest.fixture(scope="module")
def cores():
    cores = started()
    yield cores
    cores.stop()


@pytest.mark.parametrize("name", ["shoehunt", "duel", "dungeon", "lostworlds", "vinyl"])
def test_a_helper_writes_the_same_reports(cores, name):
    game = (load_variant(None, Path(name)) if name == "vinyl" else load_variant(name, None)).game()
    table = table_of(game, seed=1)
    for _ in range(3):
        table.play_turn()
    reports = [
        report_of(game, move, seat, earlier.step.state)
        for earlier, move in zip(table.moves[-4:], table.moves[-3:], strict=False)
        for seat in move.step.report_to
    ]
    renderer = Renderer(game, {"host/gazette.html": "<p>No news today.</p>"})
    write_all = partial(spare_cores._each, partial(in_mail, renderer, Finish("<p>footer</p>")), reports)
    here, there = cores.map(partial(spare_cores._each, call), [[os.getpid, write_all]] * 2)
    assert here[0] != there[0]
    assert here[1] == there[1]
    assert any("No news today." in letter.text for _, letter in there[1])


@pytest.mark.parametrize("count", range(6))
def test_results_keep_their_order(cores, count):
    assert [*cores.map(str, range(count))] == [str(number) for number in range(count)]


def test_work_that_cannot_be_sent_is_done_here(cores):
    assert [*cores.map(lambda number: (number, os.getpid()), [1, 2])] == [(1, os.getpid()), (2, os.getpid())]


def test_a_fault_in_a_helper_is_raised_here(cores):
    with pytest.raises(ValueError, match="two"):
        list(cores.map(int, ["1", "two"]))


def test_the_work_goes_on_when_a_helper_dies():
    cores = started()
    os.kill([*cores.map(call, [os.getpid] * 2)][1], signal.SIGKILL)
    for _ in range(3):
        assert [*cores.map(call, [os.getpid] * 4)] == [os.getpid()] * 4
    cores.stop()
