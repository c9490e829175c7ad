"""Run the benchmark, and print its figures as a table."""

import argparse
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from pbem.garbage import collect_seldom
from tests.bench import burst, pages, size, small_jobs, turns, whole_path
from tests.bench.sink import Sink
from tests.bench.stage import Stage
from tests.support.postgres import Postgres
from tests.support.servers import MailServers

PARTS = {
    "path": whole_path.whole_path,
    "turn": turns.shoe_hunt_turns,
    "large": turns.large_campaign,
    "long": turns.long_campaign,
    "size": size.years_game,
    "burst": burst.burst,
    "page": pages.page_costs,
    "browsers": pages.browsers_in_a_burst,
    "idle": small_jobs.idle_pass,
    "help": small_jobs.help_time,
    "demo": small_jobs.demo_time,
    "tenfold": burst.tenfold_burst,
}
_SLOW = ("size", "tenfold")


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench", description="Exits with 1 if a target is missed.")
    parser.add_argument(
        "parts",
        nargs="*",
        metavar="PART",
        help=f"any of {', '.join(PARTS)}; otherwise all but {' and '.join(_SLOW)}",
    )
    parser.add_argument("--store", choices=["sqlite", "postgresql"], default="sqlite")
    parser.add_argument(
        "--scale", type=float, default=1, help="under 1 for a quick look; the targets are for 1"
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()}")
    missed = False
    collect_seldom()  # As `pbem run` and `pbem tick` do. It holds for the baseline too.
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="pbem-bench-")))
        postgres = stack.enter_context(Postgres(durable=True)) if options.store == "postgresql" else None
        stage = Stage(
            folder, stack.enter_context(MailServers()), stack.enter_context(closing(Sink(folder))), postgres
        )
        print("| measure | measured | at most |\n|---|---|---|")
        for part in options.parts or [part for part in PARTS if part not in _SLOW]:
            for figure in PARTS[part](stage, options.scale):
                print(figure, flush=True)
                missed |= figure.missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
