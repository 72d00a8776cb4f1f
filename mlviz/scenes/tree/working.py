"""The arithmetic under the tree: a node's impurity, a candidate's gain, and a verdict on pruning."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlviz.player import Line
from mlviz.player.notation import number, relation, rounded
from mlviz.runs.tree.run import TreeRun
from mlviz.runs.tree.sheet import Sheet
from mlviz.runs.tree.story import Story
from mlviz.scenes.tree import words

WRITTEN_OUT = 4  # classes or branches that a formula spells out
_GROWING, _SCORED = {"phase": ["start", "grow"]}, {"phase": "grow"}
_GAIN = r"\textcolor{good}{<<gain:f>>}"


def impurity_line(run: TreeRun, node: int) -> Line:
    tree, criterion, symbol = run.grown, run.settings.criterion, words.measure(run).symbol
    size, impurity = float(tree.size[node]), float(tree.impurity[node])
    slots: dict[str, Any] = {"n": size, "result": impurity}
    present = np.flatnonzero(tree.value[node]).tolist()
    shares = [
        rf"\frac{{\textcolor{{class{place % 10}}}{{<<c{turn}>>}}}}{{<<n>>}}"
        for turn, place in enumerate(present[:WRITTEN_OUT])
    ]
    more = r" - \cdots" * (len(present) > WRITTEN_OUT)
    if criterion == "squared_error":
        slots |= {"squares": size * impurity, "mean": tree.value[node, 0]}
        formula = r"\frac{1}{n} \sum (y - \text{mean})^2 = \frac{1}{<<n>>} \sum (y - <<mean:p>>)^2 = \frac{<<squares>>}{<<n>>}"
    elif criterion == "error":
        slots["most"] = size * tree.value[node].max()
        formula = r"1 - \max p = 1 - \frac{<<most>>}{<<n>>}"
    else:
        slots |= {
            f"c{turn}": size * tree.value[node, place] for turn, place in enumerate(present[:WRITTEN_OUT])
        }
        if criterion == "gini":
            formula = r"1 - \sum p^2 = 1" + "".join(rf" - \left({share}\right)^2" for share in shares) + more
        else:
            formula = (
                r"-\sum p \log_2 p = " + "".join(rf"- {share} \log_2 {share}" for share in shares) + more
            )
    latex = rf"{symbol}(S) = {formula} = \textcolor{{model}}{{<<result:f>>}}"
    return Line("This node", latex, slots=slots, when=_GROWING | {"node": node})


def candidate_lines(sheet: Sheet) -> Iterator[Line]:
    """Three lines at most show at once, so with gain ratio the node's impurity joins its branches'."""
    run, symbol = sheet.run, words.measure(sheet.run).symbol
    ratio = run.settings.criterion == "gain_ratio"
    names = ("before", "weighted", "gain", "known", "fee", "split_info", "ratio", "tried")
    figures = {name: sheet[name] for name in names}
    figures["n"] = sheet.sizes.sum(1)
    figures |= _relations(sheet, figures)
    rows = [
        dict(zip(figures, row, strict=True))
        for row in zip(*(f.tolist() for f in figures.values()), strict=True)
    ]
    for candidate, (labels, row) in enumerate(zip(sheet.labels, rows, strict=True)):
        when, node = _GROWING | {"candidate": candidate}, int(sheet.node[candidate])
        name = words.short(words.feature_name(run, sheet.feature[candidate]), 12)
        if not labels:
            remark = "It cannot split this node: the rows share one value, or too few would go one way."
            yield Line("<<name>>", remark=remark, slots={"name": name}, when=when)
            continue
        filled = np.flatnonzero(sheet.sizes[candidate]).tolist()
        yield _branches_line(sheet, candidate, filled, name, ratio or row["known"] < 1, when)
        yield _gain_line(sheet, candidate, filled, symbol, row, when | _SCORED)
        if ratio:
            yield _ratio_line(
                sheet.sizes[candidate, filled], float(run.grown.size[node]), row, when | _SCORED
            )
    meaning = "this node's <<measure>>, less that of each branch v, weighted by its share of the n rows"
    rule = rf"{symbol}(S) - \sum \frac{{n_v}}{{n}} {symbol}(v)"
    yield Line("Gain", rule, meaning, when={"phase": "start"})


def _relations(sheet: Sheet, figures: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    shares = sheet.sizes / np.maximum(figures["n"], 1e-300)[:, None]
    before, weighted, gain, known = (figures[name] for name in ("before", "weighted", "gain", "known"))
    return {
        "sum_is": relation(lambda parts: (shares * parts).sum(1), sheet.impurities, result=weighted),
        "gain_is": relation(lambda first, second: known * (first - second), before, weighted, result=gain),
        "by_hand": known * (rounded(before) - rounded(weighted)),
        "ratio_is": relation(
            lambda top, fee, bottom: (top - fee) / bottom,
            gain,
            figures["fee"],
            figures["split_info"],
            result=figures["ratio"],
        ),
    }


def _branches_line(
    sheet: Sheet, candidate: int, filled: list[int], name: str, with_node: bool, when: dict[str, Any]
) -> Line:
    classes, symbol = sheet.run.coding.problem.classes, words.measure(sheet.run).symbol
    labels, counts = sheet.labels[candidate], sheet.counts[candidate]
    parts = [
        (
            words.short(labels[turn], 16 if len(filled) > 2 else 24),
            counts[turn],
            sheet.impurities[candidate, turn],
        )
        for turn in filled[:WRITTEN_OUT]
    ]
    if with_node:
        whole = "S" if sheet["known"][candidate] == 1 else "known"
        parts = [(whole, counts.sum(0), sheet["before"][candidate]), *parts[: WRITTEN_OUT - 1]]
    letters = sum(len(label) + len(words.counts_text(tally.tolist())) for label, tally, _ in parts)
    spelt = bool(classes) and letters + len(parts) * (14 + 2 * len(symbol) // 3) < 112
    slots: dict[str, Any] = {"name": name}
    for turn, (label, tally, impurity) in enumerate(parts):
        slots |= {f"b{turn}": label, f"i{turn}": float(impurity)}
        if spelt:
            slots[f"c{turn}"] = words.counts_text(tally.tolist(), ", ")
    terms = [rf"{symbol}(<<b{t}>>) = {f'{symbol}(<<c{t}>>) = ' * spelt}<<i{t}:f>>" for t in range(len(parts))]
    more = [r"\cdots"] * (len(filled) > len(parts) - with_node)
    return Line("<<name>>", r" \qquad ".join(terms + more), slots=slots, when=when)


def _gain_line(
    sheet: Sheet, candidate: int, filled: list[int], symbol: str, row: dict[str, Any], when: dict[str, Any]
) -> Line:
    written = filled[: WRITTEN_OUT - (len(filled) > WRITTEN_OUT)]
    slots = {name: row[name] for name in ("n", "before", "weighted", "gain", "sum_is", "gain_is")}
    for place, turn in enumerate(written):
        slots |= {f"n{place}": sheet.sizes[candidate, turn], f"i{place}": sheet.impurities[candidate, turn]}
    terms = [rf"\frac{{<<n{place}>>}}{{<<n>>}} \times <<i{place}:f>>" for place in range(len(written))]
    total = " + ".join(terms + [r"\cdots"] * (len(filled) > len(written)))
    before, remark = r"\textcolor{model}{<<before:f>>}", ""
    if row["known"] < 1:
        slots["all"] = sheet.run.grown.size[sheet.node[candidate]]
        known = r"\frac{<<n>>}{<<all>>} \times"
        steps = rf"{known} [{before} - ({total})] <<sum_is:eq>> {known} ({before} - <<weighted:f>>)"
    else:
        rule = rf"{symbol}(S) - \sum \frac{{n_v}}{{n}} {symbol}(v) = " * (
            len(filled) <= 3 and row["before"] < 10
        )
        steps = rf"{rule}{before} - ({total}) <<sum_is:eq>> {before} - <<weighted:f>>"
        if not int(row["gain_is"]) & 1 and len(terms) <= 3 and symbol == "H" and row["gain"] >= 0.01:
            remark, slots["by_hand"] = "<<by_hand>> if rounded first", number(row["by_hand"], zeros=True)
    return Line("Gain", rf"{steps} <<gain_is:eq>> {_GAIN}", remark, slots=slots, when=when)


def _ratio_line(sizes: np.ndarray, size: float, row: dict[str, Any], when: dict[str, Any]) -> Line:
    parts = [*sizes.tolist(), *([size - row["n"]] if row["known"] < 1 else [])]
    slots = {name: row[name] for name in ("gain", "split_info", "ratio", "ratio_is")}
    slots["sizes"] = words.counts_text(parts[:6], ", ") + ", …" * (len(parts) > 6)
    top, numbers, remark = r"\text{Gain}", "<<gain:f>>", ""
    if row["fee"]:
        top, numbers = rf"({top} - \text{{fee}})", f"({numbers} - <<fee:f>>)"
        slots |= {"fee": row["fee"], "tried": row["tried"], "all": size}
        remark = "fee = log₂(<<tried:n>> cuts) / <<all>>"
    latex = (
        rf"{top} / \text{{SplitInfo}} = {numbers} / H(<<sizes>>) = {numbers} / <<split_info:f>> "
        r"<<ratio_is:eq>> \textcolor{good}{<<ratio:f>>}"
    )
    return Line("Gain ratio", latex, remark, slots=slots, when=when)


def verdict_lines(story: Story) -> list[Line]:
    """They read the scene's values, since every verdict of a run has the same shape."""
    run, judged = story.run, {"phase": "prune"}
    leaf, subtree = r"\textcolor{model}{<<as_leaf>>}", r"\textcolor{change}{<<as_subtree>>}"
    if run.prune == "cost_complexity":
        symbol = words.measure(run).symbol
        return [
            Line(
                "As a leaf",
                rf"R(t) = \frac{{n_t}}{{n}} {symbol}(t) = "
                rf"\frac{{<<n>>}}{{<<all>>}} \times <<impurity:f>> <<leaf_is:eq>> {leaf}",
                when=judged,
            ),
            Line(
                "As it is",
                rf"R(T_t) = {subtree}",
                "the same, summed over its <<below:n>> leaves",
                when=judged,
            ),
            Line(
                "Each leaf",
                rf"\alpha = \frac{{R(t) - R(T_t)}}{{\text{{leaves}} - 1}} = "
                rf"\frac{{{leaf} - {subtree}}}{{<<below:n>> - 1}} <<alpha_is:eq>> <<saving>>",
                when=judged,
            ),
        ]
    if run.prune == "error_based":
        first = Line(
            "As a leaf",
            rf"n \times U(\text{{wrong}}, n) = <<n>> \times U(<<wrong>>, <<n>>) = "
            rf"<<n>> \times <<upper:f>> <<leaf_is:eq>> {leaf}",
            "U: the upper limit of the error rate at <<confidence:%>> confidence",
            when=judged,
        )
        what, margin, why = "expected errors", " + 0.1", " (C4.5 asks a split to save over 0.1)"
    else:
        what, margin, why = "validation " + ("mistakes" if run.coding.classes else "squared error"), "", ""
        first = Line(
            "As a leaf", rf"\text{{{what}}} = {leaf}", "if it answered <<answer>> for every row", when=judged
        )
    return [
        first,
        Line("As it is", rf"\text{{{what}}} = {subtree}", "summed over its <<below:n>> leaves", when=judged),
        Line(
            "Verdict",
            rf"{leaf} \leq {subtree}{margin}",
            f"the split does not help{why}: [[bad|cut]]",
            when={"case": "cut"},
        ),
        Line(
            "Verdict",
            rf"{leaf} > {subtree}{margin}",
            f"the split helps{why}: [[good|keep it]]",
            when={"case": "kept"},
        ),
    ]


def verdict_values(story: Story) -> dict[str, Any]:
    tree, nodes = story.tree, story.nodes
    as_leaf, as_subtree, below, saving = np.zeros((4, len(nodes)))
    for step, verdict in story.verdicts.items():
        as_leaf[step], as_subtree[step], below[step] = verdict.as_leaf, verdict.as_subtree, verdict.leaves
        saving[step] = verdict.alpha
    n, impurity = tree.size[nodes], tree.impurity[nodes]
    by_cost = story.run.prune == "cost_complexity"
    return {
        "as_leaf": as_leaf,
        "as_subtree": as_subtree,
        "below": below,
        "saving": saving,
        "n": n,
        "all": tree.size[0],
        "wrong": (n * (1 - tree.value[nodes].max(1))).round(9),
        "upper": as_leaf / n,
        "confidence": story.run.confidence,
        "answer": words.answers(story.run, tree.value[nodes])[0],
        "leaf_is": relation(
            lambda rate: n * rate / (tree.size[0] if by_cost else 1), impurity if by_cost else as_leaf / n
        ),
        "alpha_is": relation(
            lambda first, second: (first - second) / (below - 1), as_leaf, as_subtree, result=saving
        ),
    }


def result_lines(run: TreeRun) -> Iterator[Line]:
    ended = {"phase": "end"}
    style = ":%" if run.coding.classes else ""
    remarks = {"training": "", "held": f"its lowest was <<lowest{style}>>, with <<lowest_at>>"}
    for label, name in [("Training", "training"), *([("Validation", "held")] if run.held_out else [])]:
        formula = (
            rf"\text{{error}} = \frac{{\text{{wrong}}}}{{n}} = \frac{{<<{name}_wrong:n>>}}{{<<{name}_rows:n>>}}"
            if run.coding.classes
            else rf"\text{{MSE}} = \frac{{1}}{{n}} \sum (y - \hat{{y}})^2 = \frac{{<<{name}_wrong>>}}{{<<{name}_rows:n>>}}"
        )
        yield Line(label, f"{formula} = <<{name}{style}>>", remarks[name], when=ended)
    yield Line(
        "Size",
        remark="<<leaves>>; the average number of questions for a training row is <<questions>>.",
        when={"case": ["end", "compared"]},
    )
