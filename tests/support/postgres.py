"""A private PostgreSQL cluster on loopback, for tests."""

import contextlib
import importlib.util
import itertools
import os
import pwd
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.support.ports import LOOPBACK, Port
from tests.support.scratch import scratch_root


def _programs():
    """The folder of the newest server's programs. Debian keeps them off the PATH."""
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    initdb = found[-1] if found else shutil.which("initdb")
    return Path(initdb).resolve().parent if initdb else None


class Postgres:
    """Use it in a `with`. It survives a crash of the server, though not of the machine: fsync is off."""

    def __init__(self, durable=False):
        """A `durable` cluster is on disk and syncs each commit, as a benchmark needs."""
        self._durable = durable

    @staticmethod
    def available():
        return _programs() is not None and importlib.util.find_spec("psycopg") is not None

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            root = None if self._durable else scratch_root()
            self._folder = Path(tempfile.mkdtemp(prefix="pbem-postgres-", dir=root or "/tmp"))
            stack.callback(shutil.rmtree, self._folder, ignore_errors=True)
            port = Port()
            stack.callback(port.release)
            self.port = port.number
            self._numbers = itertools.count(1)
            self._running = False
            self._identity = {}
            if os.geteuid() == 0:  # PostgreSQL will not run as root.
                nobody = pwd.getpwnam("nobody")
                os.chown(self._folder, nobody.pw_uid, nobody.pw_gid)
                self._identity = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            self._run(
                "initdb", "--username=pbem", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"
            )
            with (self._folder / "data/postgresql.conf").open("a") as settings:
                settings.write(
                    f"listen_addresses = '{LOOPBACK}'\nport = {self.port}\n"
                    f"unix_socket_directories = ''\nfsync = {self._durable}\nshared_buffers = 32MB\n"
                    f"autovacuum = {self._durable}\n"
                )
            stack.callback(self.stop, crash=True)
            self.start()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def new_database(self):
        """The SQLAlchemy URL of an empty database."""
        name = f"test_{next(self._numbers)}"
        self._administer(f"CREATE DATABASE {name}")
        return f"postgresql+psycopg://pbem@{LOOPBACK}:{self.port}/{name}"

    def drop_database(self, url):
        self.start()
        self._administer(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def _administer(self, statement):
        import psycopg

        with psycopg.connect(
            host=LOOPBACK, port=self.port, user="pbem", dbname="postgres", autocommit=True
        ) as admin:
            answer = admin.execute(statement)
            return answer.fetchall() if answer.description else None

    def start(self):
        if not self._running:
            self._run("pg_ctl", "start", "--wait", "--log", self._folder / "log")
            self._running = True

    def stop(self, crash=False):
        """Cut every connection. With `crash` there is no checkpoint, and the next start recovers."""
        if self._running:
            self._run("pg_ctl", "stop", "--wait", "--mode", "immediate" if crash else "fast")
            self._running = False

    @contextlib.contextmanager
    def full_disk(self):
        """The kernel refuses the server every write to a file. Afterwards it is started again, as a person would."""
        server = (self._folder / "data/postmaster.pid").read_text().split()[0]
        children = [str(pid) for (pid,) in self._administer("SELECT pid FROM pg_stat_activity")]
        for pid in (server, *children):
            limit = ["prlimit", "--fsize=0", "--pid", pid]
            subprocess.run(limit, check=pid == server, capture_output=True, **self._identity)
        try:
            yield
        finally:
            # It may have shut itself down, or be doing so.
            with contextlib.suppress(RuntimeError):
                self.stop(crash=True)
            self._running = False
            self.start()

    def restart(self, crash=False):
        self.stop(crash)
        self.start()

    def _run(self, program, *arguments):
        done = subprocess.run(
            [_programs() / program, "--pgdata", self._folder / "data", *arguments],
            cwd=self._folder,
            env={name: value for name, value in os.environ.items() if not name.startswith("PG")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
            **self._identity,
        )
        if done.returncode:
            log = self._folder / "log"
            raise RuntimeError(f"{program} failed:\n{done.stderr}{log.read_text() if log.exists() else ''}")
