"""Worked solutions, spreadsheets, saved pages and the static site."""

import csv
import io
import re
import shutil
import subprocess
from html import unescape

import pandas as pd
import pytest

import mlviz
from mlviz.export.gif import gif
from mlviz.export.latex import latex_solution
from mlviz.export.printable import printable_solution
from mlviz.export.solution import worked_steps
from mlviz.export.spreadsheet import spreadsheet_csv
from mlviz.lessons.catalog import lessons
from mlviz.player.reading import Moment

AWKWARD = [
    "<=50K",
    "R&D",
    "$$$",
    "a.b",
    "it's",
    "</script>",
    "=1+1",
    r"\input{x}_%#^~",
    "<<b>>",
    "**x**",
    "好瓜",
    "Привет",
]
needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def awkward_scene():
    frame = pd.DataFrame({"=1+1": AWKWARD, "</script>": ["<=50K", "R&D"] * 6})
    return mlviz.show(mlviz.tree(mlviz.load(frame, features=["=1+1"]), algorithm="id3")).scene


def compile_latex(source, folder):
    (folder / "solution.tex").write_text(source, encoding="utf-8")
    command = [
        "pdflatex",
        "-halt-on-error",
        "-interaction=nonstopmode",
        "-no-shell-escape",
        "-draftmode",
        "solution.tex",
    ]
    result = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, errors="replace", check=False
    )
    assert result.returncode == 0, result.stdout[-1200:]


def test_the_solution_has_the_arithmetic_of_each_step():
    scene = mlviz.show(mlviz.perceptron(mlviz.load("one_point"), w=(2, 5), b=1)).scene
    step = printable_solution(scene).split("<section>")[2]
    assert "2×1+5×0.5+1=5.5" in re.sub(r"<[^>]+>", "", step)
    assert r"\text{5.5}" in latex_solution(scene)


@needs_tex
@pytest.mark.parametrize("lesson", lessons().values(), ids=list(lessons()))
def test_the_latex_of_every_example_compiles(lesson, tmp_path):
    definitions, bodies = {}, []
    for example in lesson.examples:
        head, body = latex_solution(lesson.recipe(example.values).value.scene).split(r"\begin{document}")
        definitions |= dict.fromkeys(head.splitlines())
        # Steps that differ only in their digits compile alike.
        steps = {
            re.sub(r"[\d.,]+", "", step): step
            for step in body.removesuffix("\\end{document}\n").split(r"\subsection*")
        }
        bodies.append(r"\subsection*".join(list(steps.values())[:12] + list(steps.values())[12:][-4:]))
    compile_latex("\n".join([*definitions, r"\begin{document}", *bodies, r"\end{document}"]), tmp_path)


def test_awkward_names_stay_text_in_html():
    scene = awkward_scene()
    page = printable_solution(scene)
    assert "</script>" not in page
    text = unescape(re.sub(r"<[^>]+>", " ", page))
    assert [name for name in AWKWARD if name not in text] == []


@needs_tex
def test_awkward_names_stay_text_in_latex(tmp_path):
    source = latex_solution(awkward_scene())
    assert r"R\&D" in source
    assert r"\$\$\$" in source
    assert r"\input" not in source
    compile_latex(source, tmp_path)


def test_a_spreadsheet_reads_no_name_as_a_formula():
    frame = pd.DataFrame({"=name": ["=1+1", "@SUM(A1)", "+cmd", "-x", " =2", "-1", "R&D"], "n": range(-3, 4)})
    rows = list(csv.reader(io.StringIO(spreadsheet_csv(frame).decode("utf-8-sig"))))
    assert [row[0] for row in rows] == ["'=name", "'=1+1", "'@SUM(A1)", "'+cmd", "'-x", "' =2", "-1", "R&D"]
    assert [row[1] for row in rows[1:]] == [str(n) for n in range(-3, 4)]


@pytest.mark.parametrize("lesson", lessons().values(), ids=list(lessons()))
def test_the_solution_has_every_step(lesson):
    scene = lesson.recipe(lesson.examples[0].values).value.scene
    steps = list(worked_steps(scene))
    assert [step.sentence for step in steps] == [
        Moment(scene, n).sentence for n in range(scene.timeline.steps)
    ]
    assert not re.search(r'data-style="[^"]*"></', printable_solution(scene))


@pytest.mark.parametrize("path", ["perceptron", "gradient-descent", "decision-tree", "confusion-matrix"])
def test_an_opening_example_saves_in_a_megabyte_and_a_half(path, tmp_path):
    lesson = lessons()[path]
    assert (
        lesson.recipe(lesson.examples[0].values).value.save(tmp_path / "lesson.html").stat().st_size
        <= 1_500_000
    )


@pytest.mark.parametrize("frames", [[], ["data:image/png;base64,AAAA"], ["x"] * 61])
def test_bad_frames_are_refused(frames):
    with pytest.raises(mlviz.InputError):
        gif(frames)
