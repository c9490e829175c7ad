"""A slip in declaring an order or a notice is told to the game's author in words."""

from typing import Annotated

import pytest

from pbem.engine.fields import Number
from pbem.engine.notices import Notice
from pbem.engine.orders import Order, patterns
from pbem.engine.problems import MissingEnd
from pbem.reports.renderer import Renderer


@pytest.mark.parametrize(
    ("forms", "cause"),
    [
        ("FISH {count}", "syntax must be a tuple"),
        (("FISH {count} AT {lake}",), "{lake} needs a field such as"),
        (("FISH {cuont}",), "{cuont} needs a field such as"),
        (("{count} FISH",), "the first word must be a verb"),
        (("FISH {count} [BY NIGHT]",), "needs the field `by_night: bool = False`"),
        (("FISH [{count}]",), "count can be left out"),
        (("FISH {count}", "FISH"), "'FISH': count can be left out"),
    ],
)
def test_a_form_that_does_not_fit_its_order(forms, cause):
    def declare():
        class Fish(Order):
            syntax = forms
            count: Annotated[int, Number()]
            lake: str = ""

        return Fish

    with pytest.raises(TypeError, match=f"^Fish.*{cause}"):
        patterns(declare())


def test_a_notice_without_a_family():
    with pytest.raises(TypeError, match="Storm must belong to a family"):
        type("Storm", (Notice,), {})


def test_a_notice_without_its_macro(monkeypatch):
    monkeypatch.setattr(MissingEnd, "kind", "storm")
    with pytest.raises(LookupError, match=r"host/problems\.html has no macro called storm"):
        Renderer().fragment("host/said.html", notice=MissingEnd(), terminal=True)
