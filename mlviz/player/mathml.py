"""LaTeX templates to MathML with empty slots, cut into pieces so that a long formula can wrap."""

from functools import lru_cache
from html import unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from mlviz.player.notation import SLOT

_RELATIONS = set("=≈←⇒→≤≥<>")
_MARK = "SLOT"


@lru_cache(maxsize=4096)
def mathml(latex: str) -> str:
    """A <span> for each side of the formula, holding a <math> for each of its terms."""
    slots = SLOT.findall(latex)
    numbering = iter(range(len(slots)))
    root = convert_to_element(SLOT.sub(lambda _: rf"\text{{{_MARK}{next(numbering)}}}", latex))
    for element in root.iter():
        _finish(element, slots)
    sides = [Element("span")]
    depth = 0
    for element in root[0]:
        sign = _sign(element)
        if not depth and len(sides[-1]) and (sign in _RELATIONS or element.get("width") == "2em"):
            sides.append(Element("span"))
        if not len(sides[-1]) or (not depth and sign in "+−" and _ends_in_operand(sides[-1][-1])):
            term = Element("math", displaystyle="true" if r"\displaystyle" in latex else "false")
            if len(sides) > 1 or len(sides[-1]):
                term.append(Element("mi"))  # so that a leading sign is spaced as a binary operator
            sides[-1].append(term)
        sides[-1][-1].append(element)
        depth += (sign in "([{") - (sign in ")]}")
    return "".join(tostring(side, "unicode", short_empty_elements=False) for side in sides)


def _finish(element: Element, slots: list[tuple[str, str]]) -> None:
    text = element.text or ""
    element.text = unescape(text)  # latex2mathml leaves character references as text
    if text.startswith(_MARK):
        name, style = slots[int(text.removeprefix(_MARK))]
        element.tag, element.text = "mo" if style == "eq" else "mn", ""
        element.attrib = {"data-slot": name, "data-style": style}
    if tone := element.attrib.pop("mathcolor", None):
        element.set("style", f"color:var(--{tone})")
    if element.tag == "mfrac":
        element.set("displaystyle", "true")  # digits of a fraction stay large enough to project


def _sign(element: Element) -> str:
    """The operator that this element is or starts with, or "?"."""
    by_style = {"eq": "=", "s": "+"}.get(element.get("data-style", ""))
    return by_style or (element.text if element.tag in ("mo", "mi") and element.text else "?")


def _ends_in_operand(term: Element) -> bool:
    return term[-1].tag != "mo" or _sign(term[-1]) in ")]}"
