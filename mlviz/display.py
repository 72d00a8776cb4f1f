"""`mlviz.show`: a run as something that plays in a notebook or saves itself."""

from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from mlviz.player import Scene
from mlviz.scenes import scene_of


@dataclass(frozen=True, eq=False, repr=False)
class Shown:
    run: Any
    scene: Scene

    def html(self, step: int | None = None) -> str:
        """One page that plays with no server and no network."""
        from mlviz.player.page import standalone_page

        return standalone_page(self.scene, step)

    def save(self, path: str | Path) -> Path:
        Path(path).write_text(self.html(), encoding="utf-8")
        return Path(path)

    def _repr_html_(self) -> str:
        # A frame of its own keeps the notebook's keys and styles away from the player, and players apart.
        return (
            f'<iframe title="{escape(self.scene.title)}" srcdoc="{escape(self.html())}" allow="fullscreen" '
            'style="width:100%;height:720px;border:0"></iframe>'
        )

    def __repr__(self) -> str:
        return f"<mlviz: {self.scene.title}, {self.scene.timeline.steps} steps>"


def show(run: object, **options: Any) -> Shown:
    """Play a run in a notebook, or `.save(path)` it as one HTML file. Options depend on the kind of run."""
    return Shown(run, scene_of(run, **options))
