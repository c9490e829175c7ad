"""Fill in a game's templates, and word its notices."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined, Template
from jinja2.bccache import Bucket, BytecodeCache
from markupsafe import Markup

from pbem.engine.game import AnyGame
from pbem.engine.notices import Notice
from pbem.engine.respelling import Respeller
from pbem.engine.theme import PLAIN, Theme
from pbem.reports import theming
from pbem.reports.budget import budgeted
from pbem.reports.filters import FILTERS
from pbem.reports.sandbox import Sandbox, refusal
from pbem.resources import resource

STANDARD = "standard/"
"""Before a template's name, this asks for the shipped one even if an organizer has replaced it."""
_LOADING = threading.RLock()


class SharedEnvironment(Environment):
    """Loads one template at a time, or each of the threads that serve pages would compile the same one at once."""

    def get_template(self, name: Any, parent: str | None = None, globals: Any = None) -> Template:
        with _LOADING:
            return super().get_template(name, parent, globals)


class Renderer:
    """Templates give HTML in a small vocabulary, from which `letter` makes the text as well.

    Every template sees `say(notice)` and, in a game, `rules` (its kind, title and pace) and `settings`.
    `overrides` are an organizer's own templates by name; with any of them, all run in a sandbox
    and on a budget, and a fault is raised as `Refused`.
    """

    def __init__(self, game: AnyGame | None = None, overrides: Mapping[str, str] | None = None) -> None:
        self.theme = game.theme if game else PLAIN
        folder = game.kind if game and self.theme else ""
        self._environment = _environment(tuple(sorted((overrides or {}).items())), self.theme, folder)
        self._game, self._overridden = game, sorted(overrides or ())
        self._overrides = overrides
        self._shared: dict[str, Any] = {"view": None, "seat": None, "on_page": False}
        if game is not None:
            rules = {name: getattr(game, name) for name in ("kind", "title", "pace", "adult", "keeps_story")}
            rules |= {"runs_early": game.runs_early(), **theming.facts(self.theme)}
            self._shared |= {"rules": rules, "settings": game.settings}

    def __reduce__(self) -> tuple[Any, ...]:
        return Renderer, (self._game, self._overrides)

    def fragment(self, template: str, /, **facts: Any) -> Markup:
        context = self._shared | facts
        context["medium"] = "message" if context["on_page"] else "mail"
        if self._game and context["view"] is not None:
            context["settings"] = self._game.settings_seen(context["view"])
        if self._game and self.theme.words:
            context["respell"] = Respeller(self._game, context["view"])
        context["say"] = _Phrasebook(self._environment, context)
        with self._guarded(context):
            return Markup(self._environment.get_template(template).render(context))

    def load(self, template: str) -> None:
        """Finds a syntax error without waiting for the template to be needed."""
        with self._guarded({}):
            self._environment.get_template(template)

    @contextmanager
    def _guarded(self, facts: Mapping[str, Any]) -> Iterator[None]:
        if not self._overridden:
            yield
            return
        try:
            with budgeted(facts):
                yield
        except Exception as error:
            raise refusal(error, self._overridden) from error


class _Phrasebook:
    """Words a notice with the macro of its name. Macros see all that the calling template sees."""

    def __init__(self, environment: Environment, context: dict[str, Any]) -> None:
        self._environment, self._context = environment, context
        self._modules: dict[str, Any] = {}

    def __call__(self, notice: Notice) -> Markup:
        if not isinstance(notice, Notice):
            raise TypeError(f"say() takes a notice, not {type(notice).__name__}")
        # An organizer's file need hold only the macros that it changes.
        for name in (notice.phrases, STANDARD + notice.phrases):
            if macro := getattr(self._module(name), notice.kind, None):
                return Markup(str.strip(macro(notice)))
        raise LookupError(f"{notice.phrases} has no macro called {notice.kind}")

    def _module(self, name: str) -> Any:
        if name not in self._modules:
            self._modules[name] = self._environment.get_template(name).make_module(self._context)
        return self._modules[name]


def shipped_module(name: str) -> Any:
    """The macros and values of a template that needs no facts."""
    return _environment((), PLAIN, "").get_template(name).module


def _shipped(name: str) -> str | None:
    path = resource(f"templates/{name.removeprefix(STANDARD)}")
    return path.read_text(encoding="utf-8") if ".." not in name and path.is_file() else None


class _Compiled(BytecodeCache):
    def __init__(self) -> None:
        self._kept: dict[str, tuple[str, CodeType | None]] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        checksum, code = self._kept.get(bucket.key, ("", None))
        bucket.code = code if checksum == bucket.checksum else None

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._kept[bucket.key] = bucket.checksum, bucket.code


@lru_cache(maxsize=32)
def _compiled(kind: type[Environment], theme: Theme, folder: str) -> _Compiled:
    """Or each change to one of an organizer's templates would compile all the shipped ones again."""
    return _Compiled()


@lru_cache(maxsize=32)
def _environment(overrides: tuple[tuple[str, str], ...], theme: Theme, folder: str) -> Environment:
    own = dict(overrides)

    def source(name: str) -> tuple[str, str, None] | None:
        # With its name given as its file's, a template can be found in a traceback.
        text = own[name] if name in own else _shipped(name)
        return None if text is None else (text, name, None)

    kind = Sandbox if overrides else SharedEnvironment
    environment = kind(
        loader=FunctionLoader(source),
        undefined=StrictUndefined,
        autoescape=True,
        auto_reload=False,
        bytecode_cache=_compiled(kind, theme, folder),
    )
    environment.filters.update(FILTERS)
    theming.install(environment, theme, folder)
    return environment
