"""What all tests share: seeded property tests, and no silent skips in CI."""

import gc
import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from pbem.garbage import collect_seldom
from tests.support import shortcuts, tiny
from tests.support.scratch import scratch_root

if root := scratch_root():
    os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", root)
# A run that was started in the background ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
tiny.register()
shortcuts.share_compiled_sql()
shortcuts.replay_first_migrations()
pytest_plugins = ["tests.support.fixtures", "tests.support.auction", "tests.support.web"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_sessionstart():
    gc.disable()


def pytest_collection_finish():
    collect_seldom()
    gc.enable()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("PBEM_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"Skipped, although PBEM_NO_SKIPS is set: {report.longrepr}"
    return report
