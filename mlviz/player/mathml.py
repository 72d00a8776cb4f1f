"""LaTeX templates to MathML with empty slots, cut into pieces so that a long formula can wrap."""

from functools import lru_cache
from html import unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from mlviz.player.notation import SLOT

_RELATIONS = set("=≈←⇒→≤≥<>")
_FUNCTIONS = {"log", "ln", "exp", "sin", "cos", "tanh", "max", "min", "sign"}
_MARK = "SLOT"


@lru_cache(maxsize=4096)
def mathml(latex: str) -> str:
    """A <span> for each side of the formula, holding a <math> for each of its terms."""
    slots = SLOT.findall(latex)
    numbering = iter(range(len(slots)))
    # Firefox stretches a matrix's brackets only in a group of their own.
    latex = latex.replace(r"\begin{bmatrix}", r"{\begin{bmatrix}").replace(
        r"\end{bmatrix}", r"\end{bmatrix}}"
    )
    root = convert_to_element(SLOT.sub(lambda _: rf"\text{{{_MARK}{next(numbering)}}}", latex))
    for element in root.iter():
        _finish(element, slots)
    for element in root.iter("mrow"):
        _space(element)
    sides = [Element("span")]
    depth, apart, subject = 0, False, False
    for element in root[0]:
        sign = _sign(element)
        # A second statement on the line keeps its subject with its first side, so that it wraps as one.
        if not depth and (apart or (len(sides[-1]) and sign in _RELATIONS and not subject)):
            sides.append(Element("span"))
        subject = apart or (subject and sign not in _RELATIONS)
        apart = not depth and element.get("width") == "2em"
        if not len(sides[-1]) or (not depth and sign in "+−" and _is_operand(sides[-1][-1][-1])):
            term = Element("math", displaystyle="true" if r"\displaystyle" in latex else "false")
            if len(sides[-1]) or (len(sides) > 1 and not subject):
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
    if element.tag == "msup" and unescape(element[1].text or "") == "′":
        element.tag = "mrow"  # the glyph is raised already; raised again, it is a speck
    if element.text == "Σ":
        element.set("mathvariant", "normal")
    if element.tag == "mfrac":
        element.set("displaystyle", "true")  # digits of a fraction stay large enough to project


def _space(row: Element) -> None:
    """As TeX would: a sign that only negates is tight, and a function's name stands clear."""
    for before, element in zip([None, *row], row, strict=False):
        if element.tag == "mtext" and any(other.tag == "mo" for other in row):
            element.tag = "mn"  # words count as blank in MathML, and a sign between blanks gets no room
        operand_before = before is not None and _is_operand(before)
        if element.tag == "mo" and element.text == "−" and not operand_before:
            element.attrib |= {"lspace": "0", "rspace": "0"}
        name = element[0] if element.tag == "msub" else element
        if name.tag in ("mi", "mo") and name.text in _FUNCTIONS:
            element.set("style", f"padding:0 0.12em 0 {0.17 * operand_before}em")


def _sign(element: Element) -> str:
    """The operator that this element is or starts with, or "?"."""
    by_style = {"eq": "=", "s": "+"}.get(element.get("data-style", ""))
    return by_style or (element.text if element.tag in ("mo", "mi") and element.text else "?")


def _is_operand(element: Element) -> bool:
    return element.tag != "mo" or _sign(element) in ")]}|‖"
