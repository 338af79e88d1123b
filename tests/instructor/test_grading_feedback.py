"""What a student reads, and what the formgrader is given to show."""

import nbformat
import pytest
from nbformat import v4

from tests.instructor import made_up, tiny
from tests.instructor.tiny import notebook

pytest.importorskip("nbgrader", reason="needs the instructor extra")
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter

from instructor.grading import batch, markup

HOSTILE = """<script>one()</script> <img src=x onerror=two()> [link](javascript:three())
![a" onload="four()](http://example.invalid/p.png) $</math><script>five()</script>$
$\\text{<script>six()</script>}$ `<code class="InlineMath">x</code>`

<div onclick="seven()">

$$<script>eight()</script>$$
"""


def sections(page):
    found = BeautifulSoup(page, "html.parser").select("section")
    return {each.h2.find(string=True): each for each in found}


def is_inert(part):
    attributes = [pair for tag in part.select("*") for pair in tag.attrs.items()]
    return not part.select("script, img") and not any(
        name.startswith("on") or "javascript:" in str(value) for name, value in attributes
    )


def test_an_answer_in_an_added_cell_is_shown(clerk):
    added = [v4.new_markdown_cell("Down **here**"), v4.new_code_cell("x = 1 < 2")]
    assert clerk.grade_one(why="YOUR ANSWER HERE", added=added).final is None
    clerk.enter("s01", 3)
    clerk.grade()
    why = sections(clerk.page())["Why?"]
    assert "3 / 5" in why.text and why.strong.text == "here" and why.pre.text == "x = 1 < 2"
    assert "YOUR ANSWER HERE" not in clerk.page()


@pytest.mark.parametrize(
    ("answer", "mark", "reason"), [("", 1, True), ("", 3, False), ("s01", 1, False)]
)
def test_a_part_mark_keeps_the_reason_for_the_rest(clerk, answer, mark, reason):
    clerk.grade_one(g=f"g = {answer!r}")
    clerk.enter("s01", mark, task="g-test")
    clerk.grade()
    said = sections(clerk.page())["g test"].text
    assert f"{mark} / 3" in said and ("Not right." in said) == reason and "Correct" not in said


def test_markdown_formulas_and_pasted_pictures_are_rendered(clerk):
    work = notebook(why="So $a_1 < b_2$, or $\\frac{$.\n\n![plot](attachment:a%20b.png)")
    made_up.cell(work, "why").attachments = {"a b.png": {"image/png": "AAAA"}}
    clerk.grade(clerk.receive({"s01.ipynb": work}))
    clerk.enter("s01", comment="*Use* $$\\sqrt{n}$$")
    clerk.grade()
    why = sections(clerk.page())["Why?"]
    assert why.select(".comment em") and why.select(".comment math[display=block] msqrt")
    assert len(why.select(".cell msub")) == 2 and why.code.text == "\\frac{"
    assert why.img["src"] == "data:image/png;base64,AAAA"


def test_a_formula_that_pandoc_cannot_finish_stays_as_typed(clerk, monkeypatch):
    monkeypatch.setattr(markup, "PATIENCE", 1)
    tex = "x_{" * 30 + "x" + "}" * 30
    clerk.grade_one(why=f"${tex}$")
    assert tex in clerk.page()


def test_a_students_html_stays_text_on_the_page_and_in_the_formgrader(lecturer):
    shows = v4.new_code_cell(f"from IPython.display import *\ndisplay(HTML({HOSTILE!r}))")
    lecturer.grade_one(why=HOSTILE, question=HOSTILE, added=[v4.new_markdown_cell(HOSTILE), shows])
    page = BeautifulSoup(lecturer.page(), "html.parser")
    stored = nbformat.read(lecturer.out / "autograded" / "s01" / "tiny" / "tiny.ipynb", 4)
    html, _ = HTMLExporter(template_name="basic").from_notebook_node(stored)
    for shown in (page, BeautifulSoup(html, "html.parser")):
        assert is_inert(shown) and shown.text.count("<script>one()</script>") >= 3


def test_a_comment_is_marked_once_its_own_part_changes(clerk):
    clerk.grade_one()
    clerk.enter("s01", 4, "On why")
    clerk.enter("s01", comment="On f", task="f")
    result = clerk.grade_one(added=[v4.new_markdown_cell("And another thing")])
    assert "changed since marked by hand: why" in result.flags
    page = sections(clerk.page())
    assert "earlier version" in page["Why?"].select_one(".comment").text
    assert "On f" in page["f test"].text and "earlier version" not in page["f test"].text
    clerk.enter("s01", 4, "On both")
    assert clerk.grade()["s01"].final == 9 and "earlier version" not in clerk.page()


def test_a_comment_on_2c_is_under_both_of_its_tasks(bubblewrap, tmp_path):
    name, out = "1_one_sample", tmp_path / "out"
    made_up.save(made_up.submission(name, "s01"), tmp_path / "s01.ipynb")
    batch.grade(name, tmp_path / "s01.ipynb", out, batch.Options())
    tiny.enter(out, name, {"s01": {"2c-answer": (None, "On 2c"), "4-working": (None, "On 4")}})
    batch.grade(name, tmp_path / "s01.ipynb", out, batch.Options())
    page = sections((out / name / "feedback" / "s01.html").read_text("utf-8"))
    comments = {title[:2]: each for title, each in page.items() if each.select(".comment")}
    assert list(comments) == ["2c", "4."] and "On 2c" in comments["2c"].text
    assert len(comments["2c"].select("h3")) == 2
