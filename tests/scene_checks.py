"""What must hold for every scene."""

import re

import numpy as np

from mlviz.player import ByKnob, Code, Grid, Matrix, Text, View, Working
from mlviz.player.payload import payload
from mlviz.player.reading import Moment

LARGEST_PAYLOAD = 4_000_000


def words_at(scene, step, **selected):
    """Every sentence, formula and cell at a step, as plain text. A slot with no value raises KeyError."""
    moment = Moment(scene, step % scene.timeline.steps, selected)
    words = [moment.sentence, moment.text(scene.timeline.counter), moment.text(scene.question)]
    if scene.knob:
        words.append(moment.text(scene.knob.remark))
    for panel in scene.panels():
        words.append(moment.text(panel.title))
        if isinstance(panel, Working):
            for line in moment.lines(panel):
                words += [moment.text(part, line.slots) for part in (line.label, line.latex, line.remark)]
        elif isinstance(panel, Grid):
            words += [" | ".join(row) for row in moment.cells(panel)]
        elif isinstance(panel, Code):
            words += [moment.text(template) for template, _ in panel.lines]
        elif isinstance(panel, Text):
            words += map(moment.text, panel.paragraphs)
        elif isinstance(panel, Matrix):
            assert len(moment.rows(panel.table)) == len(panel.rows) * len(panel.columns)
        elif isinstance(panel, View):
            for table in panel.tables.values():
                moment.rows(table)
            for axis in (panel.x, panel.y):
                ends = [moment[end] if isinstance(end, str) else end for end in (axis.low, axis.high)]
                assert np.isfinite(ends).all(), axis
                assert not axis.log or min(ends) > 0, axis
    return "\n".join(filter(None, words))


def check_scene(scene):
    steps = scene.timeline.steps
    assert steps >= 1
    assert len(payload(scene)) < LARGEST_PAYLOAD
    for name, value in scene.values.items():
        shape = np.shape(value.array)[1:] if isinstance(value, ByKnob) else np.shape(value)
        assert shape in ((), (steps,)), f"the value {name} has shape {shape} for {steps} steps"
    for step in {0, min(1, steps - 1), steps // 2, steps - 1}:
        words = words_at(scene, step)
        assert not re.search(r"\bnan\b|\+ −|− −|−0(?![.\d])", words), words
