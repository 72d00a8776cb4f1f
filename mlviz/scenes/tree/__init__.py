"""The decision tree's scenes."""

from collections.abc import Mapping
from typing import Any

from mlviz.errors import InputError
from mlviz.player import Scene
from mlviz.runs.tree.run import TreeRun
from mlviz.scenes import draw
from mlviz.scenes.tree.asking import asking_scene
from mlviz.scenes.tree.comparing import comparing_scene
from mlviz.scenes.tree.growing import growing_scene


@draw.register
def tree_scene(
    run: TreeRun,
    ask: Mapping[str, Any] | None = None,
    greedy: TreeRun | None = None,
    before: TreeRun | None = None,
    change: str = "",
) -> Scene:
    """The tree growing; or an example walking down it (`ask`); or its growth beside an earlier tree's (`before`).

    `greedy` is the tree to hold one's own choices against. `change` names what differs from `before`.
    """
    if sum(option is not None for option in (ask, greedy, before)) > 1:
        raise InputError("Give only one of ask, greedy and before.")
    if not all(isinstance(other, TreeRun | None) for other in (greedy, before)):
        raise InputError("A tree can be compared only with another from mlviz.tree.")
    if ask is not None:
        return asking_scene(run, ask)
    return comparing_scene(run, before, change) if before else growing_scene(run, greedy)
