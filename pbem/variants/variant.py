"""Read a variant: a game's rules with an organizer's own values, policy and templates."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pbem.dates.schedule import read_schedule
from pbem.dates.zones import find_zone
from pbem.engine.game import AnyGame, Pace
from pbem.engine.settings import Settings, changes, replaced_libraries
from pbem.engine.theme import PLAIN, Theme
from pbem.engine.words import did_you_mean
from pbem.errors import Refused
from pbem.files.limits import VARIANT
from pbem.files.toml import parse_toml, read_toml
from pbem.files.validation import Invalid
from pbem.games import all_kinds, game_class
from pbem.resources import resource
from pbem.variants.comments import standard_comments
from pbem.variants.own_templates import read_templates
from pbem.variants.policy import Policy
from pbem.variants.standard_values import standard_settings
from pbem.variants.values import Layer, checked_values

_OWN_KEYS = ("rules", "include", "templates")


@dataclass(frozen=True)
class Variant:
    kind: str
    settings: Settings
    policy: Policy = field(default_factory=Policy)
    templates: Mapping[str, str] = field(default_factory=dict)
    """The organizer's own, by the names that the renderer knows them by."""
    theme: Theme = PLAIN

    def game(self) -> AnyGame:
        return game_class(self.kind).themed(self.settings, self.theme)


@dataclass(frozen=True)
class Difference:
    """For an entry of a library, `standard` is empty and `value` is "added", "changed" or "removed".

    For a whole library of a themed game, it is "replaced".
    """

    key: str
    standard: str
    value: str
    comment: str


def load_variant(kind: str | None, source: Path | None) -> Variant:
    """`source` is a file or the name of a shipped variant. Without one, the game is the standard one."""
    if source is None:
        if kind is None:
            raise Refused(
                f"Name the rules to play by, with --rules KIND (for a rulebook, pbem rules KIND): "
                f"{', '.join(all_kinds())}."
            )
        return Variant(kind, standard_settings(kind))
    path = source if source.is_file() else _shipped(kind, source)
    own, layer = _split(read_toml(path, VARIANT), str(source))
    kind = _kind(kind, own, layer.name)
    files = _named_files(kind, own, path, layer.name)
    VARIANT.check(sum(file.stat().st_size for file in (path, *files)), f"{source}, with what it includes,")
    included, templates = [_included(kind, file) for file in files], _templates(kind, own, path, layer.name)
    settings, policy, theme = _checked(kind, [*included, layer], templates)
    return Variant(kind, settings, policy, templates, theme)


def parse_variant(kind: str | None, text: str, name: str) -> Variant:
    """A variant that came by mail or from a page, and so may name no file of the host's."""
    own, layer = _split(parse_toml(text, name), name)
    kind = _kind(kind, own, name)
    shipped = shipped_variants(kind)
    if "templates" in own or not shipped.keys() >= set(_included_names(own, name)):
        key = "templates" if "templates" in own else "include"
        raise Refused(
            f"{name}: {key} cannot be used by mail or on a page: remove it, and put every value in the one text."
        )
    included = [_included(kind, shipped[each]) for each in _included_names(own, name)]
    settings, policy, theme = _checked(kind, [*included, layer], {})
    return Variant(kind, settings, policy, theme=theme)


def _checked(kind: str, layers: list[Layer], templates: Mapping[str, str]) -> tuple[Settings, Policy, Theme]:
    try:
        return checked_values(kind, layers, templates)
    except Invalid as fault:
        table, _, key = fault.key.rpartition(".")
        if table and key.casefold() in _OWN_KEYS:
            reason = (
                f"{key} stands in the table [{table}]: move it to the top of the file, above the first table."
            )
            raise Invalid(str(fault).removesuffix(f": {fault.reason}"), fault.key, reason) from None
        raise


def shipped_variants(kind: str) -> dict[str, Path]:
    return {path.stem: path for path in sorted(resource(f"config/{kind}/variants").glob("*.toml"))}


def differences(variant: Variant, for_organizer: bool = False) -> list[Difference]:
    """Fit for every player to read: a library's contents are never shown, nor its names where there is a GM.

    Only the organizer hears of a list of names, which changes no rule.
    """
    comments, secret = standard_comments(variant.kind), game_class(variant.kind).has_gm and not for_organizer
    found: list[Difference] = []
    standard = standard_settings(variant.kind)
    replaced = replaced_libraries(standard, variant.settings) if variant.theme else []
    for change in changes(standard, variant.settings):
        path = tuple(change.key.split("."))
        if path[0] in replaced:
            found += [Difference(path[0], "", "replaced", "")] if for_organizer else []
        elif path[0] in variant.settings.content:
            what = "added" if change.standard is None else "removed" if change.value is None else "changed"
            is_names = isinstance(change.value, list) and all(isinstance(each, str) for each in change.value)
            # What a theme has taken out may be the very word that it must not show.
            unnamed = secret or (what == "removed" and variant.theme and not for_organizer)
            if for_organizer or not is_names:
                found.append(Difference(path[0] if unnamed else change.key, "", what, ""))
        else:
            comment = comments.get(path) or comments.get(path[:-1], "")
            found.append(Difference(change.key, _in_words(change.standard), _in_words(change.value), comment))
    return list(dict.fromkeys(found if for_organizer else (_themed(each, variant) for each in found)))


def _themed(difference: Difference, variant: Variant) -> Difference:
    """The name of a library's entry is the organizer's own."""
    theme, (table, dot, rest) = variant.theme, difference.key.partition(".")

    def key(text: str) -> str:
        return "_".join(map(theme.text, text.split("_")))

    whole = key(table) + dot + (rest if table in variant.settings.content else key(rest))
    return Difference(whole, *map(theme.text, (difference.standard, difference.value, difference.comment)))


def _in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        value = [f"{key} {_in_words(inner)}" for key, inner in value.items()]
    if isinstance(value, list):
        parts = [
            f"({_in_words(part)})" if isinstance(part, list | dict) else _in_words(part) for part in value
        ]
        return ", ".join(parts) or "none"
    return f"{value:,}" if isinstance(value, int) else "none" if value is None else str(value)


def _shipped(kind: str | None, source: Path) -> Path:
    """The shipped variant of this name. Anything else is left for the file's reader to refuse."""
    if kind is not None:
        game_class(kind)
    shipped = [
        entry for each in ([kind] if kind else all_kinds()) for entry in shipped_variants(each).items()
    ]
    wanted = str(source).removesuffix(".toml")
    found = [path for name, path in shipped if name == wanted.casefold()]
    if len(found) > 1:
        raise Refused(f"Several games have a variant called {wanted}: name the rules as well.")
    if found or source.exists() or source.suffix or len(source.parts) > 1:
        return found[0] if found else source
    hint = did_you_mean(wanted, dict(shipped))
    raise Refused(f"{source} is neither a file nor a shipped variant; pbem variant list shows those.{hint}")


def _split(document: Mapping[str, Any], name: str) -> tuple[dict[str, Any], Layer]:
    own = {key.casefold(): value for key, value in document.items() if key.casefold() in _OWN_KEYS}
    return own, Layer(name, {key: value for key, value in document.items() if key.casefold() not in own})


def _kind(asked: str | None, own: Mapping[str, Any], name: str) -> str:
    if asked is not None:
        game_class(asked)
    written = own.get("rules", asked)
    if not isinstance(written, str):
        choices = " or ".join(f'"{kind}"' for kind in all_kinds())
        raise Refused(f"{name}: rules must say which game this is: begin the file with rules = {choices}.")
    written = written.strip().casefold()
    try:
        game_class(written)
    except Refused as refused:
        raise Refused(f"{name}: rules: {refused}") from None
    if asked not in (None, written):
        raise Refused(f"{name}: rules is {written}, but {asked} was asked for: change one of the two.")
    return written


def _named_files(kind: str, own: Mapping[str, Any], path: Path, name: str) -> list[Path]:
    shipped = {
        each: file for each, file in shipped_variants(kind).items() if not (path.parent / each).is_file()
    }
    return [
        shipped.get(entry) or _beside(path, entry, f"{name}: include") for entry in _included_names(own, name)
    ]


def _included_names(own: Mapping[str, Any], name: str) -> list[str]:
    listed = own.get("include", [])
    listed = [listed] if isinstance(listed, str) else listed
    if not isinstance(listed, list) or not all(isinstance(entry, str) for entry in listed):
        raise Refused(f'{name}: include must be a list of files, such as ["cards.toml"].')
    return listed


def _beside(path: Path, entry: str, place: str) -> Path:
    if Path(entry).is_absolute() or ".." in Path(entry).parts or not entry.isprintable():
        raise Refused(f"{place} names {entry!r}, which is outside the variant's folder: move it there.")
    if not (path.parent / entry).exists():
        hint = did_you_mean(entry, [other.name for other in path.parent.iterdir()], '"{}"')
        raise Refused(f"{place} names {entry}, which is not in the variant's folder.{hint}")
    return path.parent / entry


def _included(kind: str, path: Path) -> Layer:
    own, layer = _split(read_toml(path, VARIANT), str(path))
    _kind(kind, own, layer.name)
    if files := [key for key in own if key != "rules"]:
        raise Refused(f"{path}: {files[0]} cannot stand in an included file: move it to the variant's own.")
    return layer


def _templates(kind: str, own: Mapping[str, Any], path: Path, name: str) -> dict[str, str]:
    if "templates" not in own:
        return {}
    if not isinstance(own["templates"], str):
        raise Refused(f"{name}: templates must be the name of a folder, in quotes.")
    return read_templates(kind, _beside(path, own["templates"], f"{name}: templates"), name)


def with_schedule(variant: Variant, schedule: str | None, timezone: str | None) -> Variant:
    """What the moderator gives outright wins over the variant's `[host]` table."""
    changes: dict[str, object] = {}
    if schedule is not None:
        interval = read_schedule(schedule).usual_interval
        changes |= {"schedule": schedule} | (
            {"move_time": interval} if variant.game().pace is Pace.PROMPT else {}
        )
    if timezone is not None:
        changes["timezone"] = find_zone(timezone).key
    return replace(variant, policy=variant.policy.model_copy(update=changes))
