"""The main scene: the tree grows split by split, and is then pruned cut by cut."""

from typing import Any

import numpy as np

from mlviz.algorithms.tree import Stop
from mlviz.player import Column, Scene, Timeline, Working
from mlviz.player.notation import number
from mlviz.runs.tree import wording
from mlviz.runs.tree.run import TreeRun
from mlviz.runs.tree.sheet import Sheet, sheet_of
from mlviz.runs.tree.story import Story, final_story, whole_story
from mlviz.scenes.tree import gains, words, working
from mlviz.scenes.tree.diagram import diagram
from mlviz.scenes.tree.errors import error_of
from mlviz.scenes.tree.panels import panels
from mlviz.scenes.tree.regions import regions_notes

MOST_CANDIDATES = 640  # over all the nodes
_PHASES = {"start": "start", "split": "grow", "cut": "prune", "kept": "prune", "rest": "end", "end": "end"}
_HERE = "For the <<size>> <<place>>,"
_PANELS = {"start": "Candidates", "grow": "Gains", "prune": "Gains", "end": "Importance"}
_NEAR = "<<Place>>, the split on **<<asked>>**"
_SENTENCES = {
    "start": "The root holds all <<size>>: <<mixture>>. Their <<measure>> is [[model|<<impurity:f>>]]. "
    "Which question would unmix them best? Click a candidate to see its branches.",
    "stump": "The root holds all <<size>>: <<mixture>>. It stays a leaf, because <<reason>>.",
    "split": f"{_HERE} **<<asked>>** has the highest <<score_name>>, [[good|<<score:f>>]]<<among>>. <<outcome>>",
    "tie": f"{_HERE} <<tied:n>> features [[warn|tie]] on <<score_name>>, at <<score:f>>, and the leftmost column, "
    "**<<asked>>**, is taken. <<outcome>>",
    "zero": f"{_HERE} [[warn|no split gains anything]]. The tree splits on **<<asked>>** anyway, "
    "since two questions together may do what neither does alone.",
    "chosen": f"{_HERE} you chose **<<asked>>**, with <<score_name>> [[good|<<score:f>>]]<<rival>>. <<outcome>>",
    "rest": "The other splits are made in the same way, too many to show one by one. The tree now has <<leaves>>.",
    "end": "[[good|Finished]], <<depth>> deep, with <<leaves>>. <<ending>>",
    "compared": "Your tree has **<<leaves>>** and is <<depth>> deep. <<ending>>",
}
_VERDICTS = {
    "error_based": (
        f"{_NEAR} is [[bad|cut]]: on new rows one leaf should make [[model|<<as_leaf>>]] errors, "
        "against [[change|<<as_subtree>>]] for its <<below:n>> smaller, less certain leaves.",
        f"{_NEAR} is [[good|kept]]: on new rows its <<below:n>> leaves should make [[change|<<as_subtree>>]] errors, "
        "against [[model|<<as_leaf>>]] for one leaf.",
    ),
    "reduced_error": (
        f"{_NEAR} is [[bad|cut]]: on the validation rows one leaf does at least as well as its <<below:n>> leaves.",
        f"{_NEAR} is [[good|kept]]: on the validation rows its <<below:n>> leaves do better than one.",
    ),
    "cost_complexity": (
        f"{_NEAR} is the weakest link, and is [[bad|cut]]: each extra leaf saves only <<saving>>, <<why_cut>>.",
        f"{_NEAR} is now the weakest link, but is [[good|kept]]: <<why_kept>>. Pruning stops here.",
    ),
}


def growing_scene(run: TreeRun, greedy: TreeRun | None) -> Scene:
    story = whole_story(run)
    nodes, features = np.union1d(story.told, [0]), len(run.coding.names)
    most = (
        features if features * len(nodes) <= MOST_CANDIDATES else max(MOST_CANDIDATES // 2 // len(nodes), 4)
    )
    sheet = sheet_of(run, nodes, most)
    results = {"training": story.results()} | ({"held": story.results(held_out=True)} if run.held_out else {})
    tree, following = diagram(story, focus=story.nodes, preview=sheet, overview=True, inset_key=True)
    values = _values(story, sheet, greedy) | _errors(run, results) | following
    if run.held_out:
        lowest = np.lexsort((story.leaves(), values["held"]))[0]
        values |= {"lowest": values["held"][lowest], "lowest_at": values["leaves"][lowest]}
    sentences = dict(_SENTENCES)
    lines = [*working.candidate_lines(sheet), *working.result_lines(run)]
    if run.settings.criterion != "gain_ratio" or not len(sheet.node):
        lines[:0] = [working.impurity_line(run, node) for node in nodes.tolist()]
    if story.verdicts:
        values |= working.verdict_values(story) | _prices(run)
        sentences["cut"], sentences["kept"] = _VERDICTS[run.prune]
        lines += working.verdict_lines(story)
    notes = [*run.coding.notes, *(run.held_out.notes if run.held_out else ()), *regions_notes(run)]
    notes += gains.choices_notes(run)
    if most < features:
        notes.append(f"All {features} features are scored at each node; the best {most} are listed.")
    if "rest" in story.kinds:
        notes.append(f"The whole tree is grown; its first {len(story.told)} splits are drawn.")
    return Scene(
        "Decision tree",
        Timeline(len(story.kinds), "tree", pace=0.6 if len(story.kinds) < 15 else 1.5),
        sentences,
        values,
        Column([panels(story, sheet, tree, results, greedy), Working(lines, inline=True)], (1, "8.9em")),
        smooth=tuple(following),
        notes=notes,
        question="<<prompt>>",
        given=("spot", "focus_x", "focus_y"),
    )


def _errors(run: TreeRun, results: dict[str, np.ndarray]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, result in results.items():
        rows = len(run.held_out.y) if run.held_out and name == "held" else len(run.coding.rows)
        error = error_of(result)
        wrong = (error * rows).round() if run.coding.classes else error * rows
        values |= {name: error, f"{name}_rows": rows, f"{name}_wrong": wrong}
    return values


def _prices(run: TreeRun) -> dict[str, str]:
    if run.alpha is None:
        return {
            "why_cut": "and a smaller tree does at least as well on the validation rows",
            "why_kept": "every smaller tree in this sequence does worse on the validation rows",
        }
    price = f"its price, α = {number(run.alpha)}"
    return {"why_cut": f"no more than {price}", "why_kept": f"each extra leaf saves more than {price}"}


def _values(story: Story, sheet: Sheet, greedy: TreeRun | None) -> dict[str, Any]:
    run, tree, nodes = story.run, story.tree, story.nodes.tolist()
    measure, candidate = words.measure(run), sheet.first_of(story.nodes)
    selected = candidate.copy()
    if len(story.told):
        selected[0] = gains.unscored_order(sheet)[0]
    score, best = np.append(gains.scores(sheet), 0.0), sheet["best"]
    tied = [int(tree.candidates.best[tree.table[node]].sum()) if tree.candidates else 0 for node in nodes]
    places, sizes = (
        [words.place(run, node) for node in nodes],
        [words.rows_text(tree.size[node]) for node in nodes],
    )
    asked = [words.question(run, node) for node in nodes]
    cases, rivals = list(story.kinds), [""] * len(nodes)
    for step in range(1, len(story.told) + 1):
        wish = run.choices.get(tuple(gains.path_to(run, nodes[step]))) if run.choices else None
        if wish and wish[0] == tree.feature[nodes[step]]:
            cases[step], winner = "chosen", candidate[step] + 1
            if not best[candidate[step]] and tied[step]:
                rival = words.short(run.coding.names[sheet.feature[winner]], 24)
                rivals[step] = f"; {rival} has {number(score[winner], zeros=True)}"
        elif score[candidate[step]] == 0:
            cases[step] = "zero"
        elif tied[step] > 1:
            cases[step] = "tie"
    cases[0], cases[-1] = "start" if len(story.told) else "stump", "compared" if greedy else "end"
    prompts = {
        "start": "",
        "grow": f"What is the {measure.name} of the {{size}} {{place}}, and which feature will split them best?",
        "prune": "Is the split on {asked} {place} worth keeping?",
        "end": "How well does the tree do now?",
    }
    phases = [_PHASES[kind] for kind in story.kinds]
    if not len(story.told):  # the root's gains are why it stays a leaf
        phases[0] = "grow"
    posed = [
        prompts[phase].format(size=size, place=place, asked=name)
        for phase, size, place, name in zip(phases, sizes, places, asked, strict=True)
    ]
    if len(story.told):  # step 0 has told the root's impurity
        posed[1] = f"Which feature has the highest {measure.score} at the root?"
    return {
        "case": cases,
        "phase": phases,
        "prompt": posed,
        "node": story.nodes,
        "panel": [_PANELS[phase] for phase in phases],
        "spot": np.arange(len(nodes)),  # the step whose node is lit; "Ask first" takes the coming one
        "candidate": selected,
        "x_candidate": candidate + (np.append(sheet.feature, 0)[candidate] > 0),
        "place": places,
        "Place": [place[0].upper() + place[1:] for place in places],
        "size": sizes,
        "asked": asked,
        "score": score[candidate],
        "tied": tied,
        "rival": rivals,
        "outcome": [_outcome(story, node) for node in nodes],
        "impurity": tree.impurity[story.nodes],
        "mixture": words.mixture(run, tree, 0),
        "reason": wording.REASONS.get(tree.stop[0], ""),
        "measure": measure.name,
        "score_name": measure.score,
        "among": ", of those with at least the average gain" * run.settings.guards,
        "leaves": [words.leaves_text(count) for count in story.leaves().tolist()],
        "depth": f"{run.depth} question{'s' * (run.depth != 1)}",
        "questions": run.questions,
        "ending": _comparison(run, greedy) if greedy else _ending(run),
    }


def _outcome(story: Story, node: int) -> str:
    stops = story.tree.stop[story.tree.children(node)]
    pure, empty = int((stops == Stop.PURE).sum()), int((stops == Stop.EMPTY).sum())
    if not story.run.coding.classes:
        return "Each branch predicts the mean of its own rows."
    if len(stops) == 2 and pure < 2:
        return "One branch is pure." if pure else "Neither branch is pure."
    if pure == len(stops):
        return "Both branches are pure." if pure == 2 else f"All {pure} branches are pure."
    text = f"Of its {len(stops)} branches, {pure or 'none'} {'is' if pure <= 1 else 'are'} pure"
    return text + (f"; {empty} got no rows, so the majority here answers." if empty else ".")


def _ending(run: TreeRun) -> str:
    stops = run.tree.stop[run.tree.leaves()]
    others = stops[~np.isin(stops, [Stop.PURE, Stop.EMPTY])]
    if not len(others):
        return "Every leaf is pure, so it fits the training rows perfectly, which need not mean that it fits new ones."
    if len(set(others.tolist())) > 1:
        return f"Of these, {len(others):,} are not pure, for different reasons. Point at a leaf to read why it stopped."
    some = {len(stops): "None is pure. Each is a leaf", 1: "One is not pure. It is a leaf"}
    subject = some.get(len(others), f"Of these, {len(others):,} are not pure. Each is a leaf")
    return f"{subject} because {wording.REASONS[Stop(others[0])]}."


def _comparison(run: TreeRun, greedy: TreeRun) -> str:
    if not run.choices:
        return "So far it is the greedy tree. Go to a split and press Use beside another candidate."
    errors = [error_of(final_story(tree).results())[-1] for tree in (run, greedy)]
    mine, theirs = (f"{number(error * 100, 1)}%" if run.coding.classes else number(error) for error in errors)
    return (
        f"The greedy tree has {words.leaves_text(greedy.leaves)} and is {greedy.depth} deep. "
        f"Training error: yours {mine}, greedy {theirs}."
    )
