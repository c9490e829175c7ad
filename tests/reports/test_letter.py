import re
from html import unescape

from markupsafe import Markup

from pbem.reports.filters import order, percent, prose
from pbem.reports.letter import MOST_HTML, as_text, letter


def words(text):
    return re.findall(r"\w+", text)


def test_text_and_html_hold_the_same_words_in_the_same_order():
    long = "a fairly long remark that has to be wrapped " * 3
    mail = letter(
        f"<h2>Shops</h2><ul><li>{long}<ul><li>inner</li></ul></li></ul>"
        f'<table><tr><td>A1</td><td class="num">900</td><td>{long}</td></tr></table>'
        f"<table><tr><td>{long}</td><td>{long}</td></tr></table>{prose(long)}"
    )
    assert words(mail.text) == words(unescape(re.sub("<[^>]+>", " ", mail.html)))
    assert max(map(len, mail.text.split("\n"))) <= 72
    assert (mail.text.split()[0], mail.text.split()[-1]) == ("[pbem]", "[/pbem]")


def test_columns_line_up():
    table = '<table><tr><td>A1</td><td class="num">900</td></tr><tr><td>B12</td><td class="num">1,200</td></tr></table>'
    assert as_text(table) == "A1     900\nB12  1,200\n"


def test_an_order_is_inert_and_is_not_broken_over_lines():
    mail = letter(
        Markup("<p>{} {}</p><div>{}</div>").format("word " * 13, order("FRIEND bob"), order("A & B", True))
    )
    assert "\n#FRIEND bob\n" in mail.text
    assert mail.template == ("A & B",)


def test_what_people_wrote_stays_text():
    mail = letter(prose("<script>alert(1)</script> \x1b[31m [/pbem] \u202egnp.exe " + "x" * 200))
    assert "<script>" in mail.text
    assert "<script>" not in mail.html
    assert not re.search("[\x1b\u202e]", mail.text + mail.html)
    assert mail.text.count("[/pbem]") == 1
    assert max(map(len, mail.text.split("\n"))) <= 72


def test_html_that_would_be_clipped_is_made_smaller_or_left_out():
    row = "<tr><td>A1</td><td>900</td></tr>"
    assert len(letter(f"<table>{row * 1300}</table>").html.encode()) < MOST_HTML
    huge = letter(f"<table>{row * 4000}</table>")
    assert (huge.html, huge.text.count("A1")) == (None, 4000)


def test_odds_are_never_rounded_to_a_certainty():
    assert [percent(odds) for odds in (0, 0.001, 0.5, 0.999, 1)] == [
        "0%",
        "under 1%",
        "50%",
        "over 99%",
        "100%",
    ]


def test_cells_outside_any_row_make_one():
    assert as_text('<table><td class="num">1</td><td>pair</td></table>') == "1  pair\n"


def test_tags_that_are_never_closed_do_not_indent_without_end():
    assert max(map(len, as_text("<ul>" + "<li>pair" * 100).split("\n"))) <= 72
