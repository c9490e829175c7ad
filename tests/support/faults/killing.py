"""Kill a league's daemon again and again, at random moments."""

import itertools
import random
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from tests.support.faults.audit import Evidence, audit, gather
from tests.support.faults.gauge import IDLE, STAGES

_MEAN_LIFE = 0.25
"""Seconds from a daemon's first work until the killer takes aim."""
_LONGEST_AIM = 1


@dataclass(frozen=True)
class Outcome:
    kills: Counter
    """By what the daemon was doing when it died."""
    in_burst: int
    """How many of them came while the burst's sender had unmarked mail."""
    evidence: Evidence
    findings: list


def run_with_kills(league, nursery, kills, seed, daemons=1, least_turns=1, progress=lambda kills: None):
    """Goes on past that many kills until each kind of game has had `least_turns` turns.

    Each of the daemons that run at once has a killer of its own. Every second life sends as in a burst.
    """
    deaths, findings, over = [], [], threading.Event()

    def kill_repeatedly(number):
        dice, stretch, bursts = random.Random(f"{seed} {number}"), 1, itertools.cycle((False, True))
        while not over.is_set() and (len(deaths) < kills or league.fewest_turns() < least_turns):
            daemon = nursery.start(league.home, burst=next(bursts))
            _await_moment(daemon.gauge, dice, stretch)
            if (status := daemon.end()) != -signal.SIGKILL:
                findings.append(f"A daemon ended by itself, with status {status}")
            deaths.append((daemon.gauge.stage, daemon.gauge.in_burst))
            stretch = _next_stretch(daemon.gauge, stretch)
            progress(len(deaths))

    with ThreadPoolExecutor(daemons) as pool:
        killers = [pool.submit(kill_repeatedly, number) for number in range(daemons)]
        try:
            lively = league.play_until(lambda: all(killer.done() for killer in killers))
        finally:
            over.set()
        for killer in killers:
            killer.result()
    survivor = nursery.start(league.home)
    try:
        if not (league.finish() and lively):
            findings.append("The host fell silent with work left to do")
    finally:
        survivor.end()
    evidence = gather(league)
    stages, in_burst = Counter(stage for stage, _ in deaths), sum(in_burst for _, in_burst in deaths)
    return Outcome(stages, in_burst, evidence, findings + audit(evidence) + complaints(league))


def complaints(league):
    """The daemons' log must show no fault of their own."""
    lines = (league.home.parent / "daemon.log").read_text().splitlines()
    return [line for line in lines if any(sign in line for sign in ("Traceback", "failed", "cannot be used"))]


def _next_stretch(gauge, stretch):
    """On a busy machine lives must be longer, or no daemon would ever finish its first piece of work."""
    if any(gauge.count(stage) > (gauge.stage == stage) for stage in ("taking in", "sending")):
        return max(stretch / 2, 1)
    return stretch if gauge.stage == IDLE else min(stretch * 1.5, 100)


def _await_moment(gauge, dice, stretch):
    """One kill in ten may land in start-up, and one more anywhere. The rest wait for some kind of work."""
    luck, life, stage = dice.random(), dice.expovariate(1 / _MEAN_LIFE), dice.choice(STAGES[1:])
    if luck > 0.1:
        _await(lambda: gauge.count("fetching"), 30)
    time.sleep(life * stretch)
    if luck > 0.2:
        _await(lambda: gauge.stage == stage, _LONGEST_AIM)
        _await(lambda: gauge.stage != IDLE, _LONGEST_AIM)
        time.sleep(dice.expovariate(1 / 0.01))


def _await(condition, seconds):
    end = time.monotonic() + seconds
    while not condition() and time.monotonic() < end:
        time.sleep(0.002)
