"""Where an organizer's templates run, and how their faults are put into words."""

import re
import traceback
from collections.abc import Callable, Collection, Sized
from functools import wraps
from typing import Any

from jinja2 import TemplateNotFound, TemplateSyntaxError, nodes, pass_context
from jinja2.compiler import CodeGenerator, Frame
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer
from pydantic import BaseModel

from pbem.errors import Refused
from pbem.reports.budget import running

_LONGEST = 1_000_000
_HIGHEST_POWER = 1000
_SWELLING = {"batch", "center", "expandtabs", "indent", "join", "ljust", "replace", "rjust", "slice", "zfill"}
"""Filters and methods of text whose result can be as long as the product of their arguments."""
_OPERANDS: dict[type[nodes.Node], tuple[str, ...]] = {
    nodes.For: ("iter",),
    nodes.Filter: ("node", "args"),
    nodes.Test: ("node", "args"),
    nodes.Call: ("args",),
    nodes.Keyword: ("value",),
    nodes.Concat: ("nodes",),
    nodes.Compare: ("expr",),
    nodes.Operand: ("expr",),
    **dict.fromkeys((nodes.Add, nodes.Mul, nodes.Mod), ("left", "right")),
}
"""The values that each construct may go through from end to end."""
_REPEATABLE = (nodes.Template, nodes.For, nodes.Macro, nodes.CallBlock, nodes.Block)


class _Meter(NodeTransformer):
    """Rewrites a template so that it pays the running budget as it goes."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        super().generic_visit(node)
        for name in _OPERANDS.get(type(node), ()):
            if isinstance(held := getattr(node, name), list):
                setattr(node, name, [_through("handled", each, node) for each in held])
            elif held is not None:
                setattr(node, name, _through("handled", held, node))
        if isinstance(node, _REPEATABLE):
            node.body.insert(0, _statement("handled", "", node))
        return node

    def visit_Output(self, node: nodes.Output) -> list[nodes.Node]:
        self.generic_visit(node)
        own = "".join(part.data for part in node.nodes if isinstance(part, nodes.TemplateData))
        node.nodes = [
            part if isinstance(part, nodes.TemplateData) else _through("written", part, part)
            for part in node.nodes
        ]
        return [_statement("written", own, node), node]


def _through(meter: str, value: nodes.Expr, place: nodes.Node) -> nodes.Expr:
    return nodes.Filter(value, meter, [], [], None, None, lineno=place.lineno)


def _statement(meter: str, text: str, place: nodes.Node) -> nodes.Stmt:
    return nodes.ExprStmt(_through(meter, nodes.Const(text), place), lineno=place.lineno)


class _MeteredCode(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(_Meter().visit(node).set_environment(self.environment), frame)


# Taking the context keeps Jinja from working these two, and whatever uses them, out while it compiles.
@pass_context
def _handled(context: Context, value: object) -> object:
    running().handle(value)
    return value


@pass_context
def _written(context: Context, value: object) -> object:
    budget = running()
    budget.handle(value)
    budget.write(len(str(value)))
    return value


def _pay_ahead(*arguments: object) -> None:
    budget = running()
    sizes = sorted(abs(each) if isinstance(each, int) else budget.handle(each) for each in arguments)
    budget.spend(sizes[-1] * max([1, *sizes[:-1]]))


def _paid_ahead(swelling: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(swelling)
    def paid(*args: Any, **kwargs: Any) -> Any:
        _pay_ahead(*args, *kwargs.values())
        return swelling(*args, **kwargs)

    return paid


class Sandbox(ImmutableSandboxedEnvironment):
    """Its templates run only inside `budgeted`."""

    code_generator_class = _MeteredCode
    intercepted_binops = frozenset({"*", "**"})

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        del self.globals["lipsum"]
        self.filters |= {name: _paid_ahead(self.filters[name]) for name in _SWELLING & self.filters.keys()}
        self.filters |= {"handled": _handled, "written": _written}

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        if isinstance(text := getattr(function, "__self__", None), str):
            running().handle(text)
            if function.__name__ in _SWELLING:
                _pay_ahead(text, *args, *kwargs.values())
        return super().call(context, function, *args, **kwargs)

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        # What a model inherits from pydantic can read a file or unpickle bytes, under a harmless public name.
        if isinstance(obj, type) or (
            isinstance(obj, BaseModel) and hasattr(BaseModel, attr) and callable(value)
        ):
            return False
        return super().is_safe_attribute(obj, attr, value)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        bits = left.bit_length() if isinstance(left, int) else 0
        if operator == "**" and (abs(right) > _HIGHEST_POWER or bits * right > _LONGEST):
            raise SecurityError("that power is too high")
        for repeated, times in ((left, right), (right, left)):
            if isinstance(repeated, Sized) and isinstance(times, int) and len(repeated) * times > _LONGEST:
                raise SecurityError("that would be too long")
        return super().call_binop(context, operator, left, right)


def refusal(error: Exception, overridden: Collection[str]) -> Refused:
    """Names the innermost of the organizer's templates that was running, if any was."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [(frame.filename, frame.lineno) for frame in frames if frame.filename in overridden]
    cause = str(error) or type(error).__name__
    if isinstance(error, TemplateSyntaxError):
        places, cause = [(str(error.name), error.lineno)], str(error.message)
    elif isinstance(error, TemplateNotFound):
        cause = f"there is no template called {error.name}"
    elif isinstance(error, SecurityError):
        cause = f"templates may not do this ({cause.rstrip('.')})"
    elif isinstance(error, RecursionError):
        cause = "it includes or calls itself without end; the shipped template's name begins with standard/"
    cause = re.sub(r"'[\w.]*?(\w+) object' has no attribute", r"\1 has nothing called", cause)
    cause = " ".join(cause.split()).rstrip(".")
    if places:
        return Refused(f"The template {places[-1][0]} fails at line {places[-1][1]}: {cause}.")
    return Refused(f"The shipped templates do not work with {', '.join(overridden)}: {cause}.")
