"""Kill a daemon many times while all four games are played by mail, then audit what happened."""

import argparse
import contextlib
import shutil
import sys
import tempfile
import time
from pathlib import Path

from tests.support.faults.audit import figures
from tests.support.faults.killing import run_with_kills
from tests.support.faults.league import League
from tests.support.faults.nursery import Nursery
from tests.support.faults.players import SEATS
from tests.support.postgres import Postgres
from tests.support.servers import MailServers


def main():
    parser = argparse.ArgumentParser(prog="scripts/faults", description=__doc__)
    parser.add_argument("--kills", type=int, default=50, metavar="N", help="at least this many (default 50)")
    parser.add_argument("--store", choices=["sqlite", "postgresql"], default="sqlite")
    parser.add_argument("--daemons", type=int, default=1, metavar="N", help="running at once (default 1)")
    parser.add_argument("--seed", type=int, default=1, metavar="S", help="for the dice, orders and delays")
    options = parser.parse_args()
    if not MailServers.available() or (options.store == "postgresql" and not Postgres.available()):
        parser.exit(1, "This needs Dovecot 2.3 or pymap and, for that store, PostgreSQL with psycopg.\n")
    folder, began = Path(tempfile.mkdtemp(prefix="pbem-faults-")), time.monotonic()
    with contextlib.ExitStack() as stack:
        nursery, servers = stack.enter_context(Nursery()), stack.enter_context(MailServers())
        url = stack.enter_context(Postgres()).new_database() if options.store == "postgresql" else None
        league = stack.enter_context(
            contextlib.closing(League(folder, servers, url, options.seed, [*SEATS] * 2))
        )
        outcome = run_with_kills(
            league, nursery, options.kills, options.seed, options.daemons, progress=_show_progress
        )
    print(f"store: {options.store}\nIMAP server: {servers.backend}\nseconds: {time.monotonic() - began:.0f}")
    print(f"kills: {outcome.kills.total()} {dict(outcome.kills.most_common())}")
    print(f"of them while the burst's sender had unmarked mail: {outcome.in_burst}")
    for name, figure in figures(outcome.evidence).items():
        print(f"{name}: {figure}")
    print(f"findings: {len(outcome.findings)}", *outcome.findings, sep="\n  ")
    if outcome.findings:
        parser.exit(1, f"The home and the daemons' log are kept in {folder}.\n")
    shutil.rmtree(folder)


def _show_progress(kills):
    if kills % 25 == 0:
        print(f"{kills} kills so far", file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()
