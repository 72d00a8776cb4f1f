"""Every example of every lesson as a static site."""

from html import escape
from pathlib import Path

from mlviz.lessons.catalog import lessons, picture_of
from mlviz.player.assets import SCRIPTS, font_face
from mlviz.player.page import standalone_page

_PAGE_STYLE = """
body { font: 17px/1.4 "Source Sans", system-ui, sans-serif; max-width: 70em; margin: 2em auto; padding: 0 1em; }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(18em, 1fr)); gap: 1.1em; }
section { border: 1px solid #e3e6ee; border-radius: 12px; padding: 1em; }
img { width: 100%; aspect-ratio: 3 / 2; object-fit: contain; }
h2, p { margin: 0.3em 0; } ul { padding-left: 1.1em; } a { color: #5b3cc4; }
"""


def write_site(folder: Path) -> int:
    """Returns the number of examples written. The pages share one copy of the scripts."""
    assets = folder / "assets"
    assets.mkdir(parents=True, exist_ok=True)
    for name, script in SCRIPTS.items():
        (assets / f"{name}.js").write_text(script(), encoding="utf-8")
    (assets / "font.css").write_text(font_face(), encoding="utf-8")
    cards = []
    for path, lesson in lessons().items():
        (folder / path).mkdir(exist_ok=True)
        (assets / f"{path}.png").write_bytes(picture_of(lesson).read_bytes())
        items = []
        for example in lesson.examples:
            page = standalone_page(
                lesson.recipe(example.values).value.scene, example.step, scripts_in="../assets"
            )
            (folder / path / f"{example.key}.html").write_text(page, encoding="utf-8")
            items.append(f'<li><a href="{path}/{example.key}.html">{escape(example.label)}</a></li>')
        cards.append(
            f'<section><img src="assets/{path}.png" alt=""><h2>{escape(lesson.title)}</h2>'
            f"<p>{escape(lesson.blurb)}</p><ul>{''.join(items)}</ul></section>"
        )
    (folder / "index.html").write_text(
        '<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>mlviz</title><link rel="icon" href="data:,">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="stylesheet" href="assets/font.css">'
        f"<style>{_PAGE_STYLE}</style><h1>mlviz</h1>"
        "<p>Learning algorithms at work, step by step, with the arithmetic beside the picture.</p>"
        f"<main>{''.join(cards)}</main></html>",
        encoding="utf-8",
    )
    return sum(len(lesson.examples) for lesson in lessons().values())
