"""The one palette, light and dark. Every tone but the surfaces is dark or light enough to be text."""

_TONES = {
    "paper": ("#ffffff", "#12151f"),
    "panel": ("#f6f7fb", "#1a1f2d"),
    "grid": ("#e3e6ee", "#2b3246"),
    "faint": ("#aab1c3", "#59627b"),
    "muted": ("#5a6278", "#a4adc4"),
    "ink": ("#1b2030", "#e9ecf5"),
    "model": ("#5b3cc4", "#b6a2ff"),  # weights, fits, the active node
    "change": ("#00785c", "#45d3ab"),  # what a step adds
    "good": ("#00785c", "#45d3ab"),
    "bad": ("#c81e4a", "#ff7d9b"),
    "warn": ("#8a6400", "#eec455"),
    "rest": ("#667085", "#98a1b8"),  # all the other classes together
    "red": ("#cf2b2b", "#ff7b72"),  # for things that are named by their colour
    "blue": ("#1668bd", "#62aefc"),
    "yellow": ("#b38a00", "#f2d54b"),
    "green": ("#1c7f3b", "#5fd17f"),
    "purple": ("#7b3fc4", "#c39bff"),
    "orange": ("#ad5000", "#ffa54d"),
    "class0": ("#1668bd", "#62aefc"),
    "class1": ("#ad5000", "#ffa54d"),
    "class2": ("#00785c", "#45d3ab"),
    "class3": ("#ab3f8a", "#f092d2"),
    "class4": ("#7d6700", "#e0d05a"),
    "class5": ("#0a7490", "#6fd6ef"),
    "class6": ("#6650c9", "#b6a2ff"),
    "class7": ("#a33a3a", "#f59393"),
    "class8": ("#53721a", "#a9d260"),
    "class9": ("#7a5c48", "#cfae96"),
}
PALETTES = {
    theme: {tone: colours[index] for tone, colours in _TONES.items()}
    for index, theme in enumerate(["light", "dark"])
}
# A yellow that still looks yellow is too pale to read on white, so words take a darker one.
TEXT_COLOURS = PALETTES | {"light": PALETTES["light"] | {"yellow": "#806200"}}

# SVG paths in a box from −1 to 1, so that views and legends draw the same marker.
_SHAPES = [
    "M1 0A1 1 0 1 1-1 0A1 1 0 1 1 1 0Z",
    "M-.88-.88H.88V.88H-.88Z",
    "M0-1.2L1.15 .85H-1.15Z",
    "M0-1.25L1.25 0L0 1.25L-1.25 0Z",
    "M0 1.2L1.15-.85H-1.15Z",
    "M-.4-1.1H.4V-.4H1.1V.4H.4V1.1H-.4V.4H-1.1V-.4H-.4Z",
    "M1.2 0L-.85 1.15V-1.15Z",
]
CLASS_TONES = 10
CHART_FONT = '"Source Sans", "Source Sans 3", system-ui, sans-serif'
MARKERS = (
    dict.fromkeys(_TONES, _SHAPES[0])
    | {f"class{index}": _SHAPES[index % len(_SHAPES)] for index in range(CLASS_TONES)}
    | dict(zip(["blue", "red", "yellow", "green", "purple", "orange"], _SHAPES, strict=False))
    | {"rest": _SHAPES[3]}
)


def class_tone(index: int) -> str:
    """The tone of a class by its place in the table's classes; −1 is "the rest"."""
    return "rest" if index < 0 else f"class{index % CLASS_TONES}"
