"""`make pictures`: draw the home page's cards and the README's screenshot from the running app."""

import io

from PIL import Image, ImageOps

from mlviz.lessons.catalog import lessons, picture_of
from tests.browser.driver import ROOT, Screen, chromium, serving

# The example and step that show a lesson best, where that is not the end of its first example.
BEST = {
    "spam-filter": "example=type-a-message&step=999",
    "perceptron": "step=1",
    "gradient-descent": "example=line&step=12",
    "regression": "step=6",
    "impurity": "example=tennis&step=999",
    "confusion-matrix": "example=tumours",
    "feature-selection": "example=filter",
    "svm": "example=rbf",
    "neural-network": "example=spiral&step=999",
}
CARD = {
    "position": "fixed",
    "left": "320px",
    "top": "60px",
    "width": "690px",
    "height": "490px",
    "zIndex": 9,
    "background": "white",
}
README = "perceptron?step=1"


def save(screenshot, path, size=None):
    image = Image.open(io.BytesIO(screenshot)).convert("RGB")
    (ImageOps.contain(image, size, Image.LANCZOS) if size else image).save(path, optimize=True)


with serving() as address, chromium() as browser:
    screen = Screen(browser, address, reduced_motion="reduce")
    save(screen.open(README).page.screenshot(), ROOT / "docs" / "screenshot.png")
    for path, lesson in lessons().items():
        screen.open(f"{path}?{BEST.get(path, 'step=999999')}")
        screen.page.add_style_tag(content=".mlviz .tools { display: none !important; }")
        picture = screen.root.locator(".plot:visible, .matrix:visible").first
        # The shape of a card, which is not the shape that the lesson gives its picture.
        picture.evaluate("(plot, style) => Object.assign(plot.closest('.panel').style, style)", CARD)
        screen.page.wait_for_timeout(700)
        save(picture.screenshot(), picture_of(lesson), (600, 400))
