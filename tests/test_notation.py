"""Rounding, the ≈ rule, and formulas."""

from decimal import ROUND_HALF_UP, Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlviz.player.mathml import mathml
from mlviz.player.notation import number, relation, rounded, slot_text


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [
        (0.9403, "f", "0.940"),
        (5.5, "", "5.5"),
        (-0.0, "", "0"),
        (0.0002, "", "0.0002"),
        (0.002143, "f", "0.00214"),
        (-3, "p", "(−3)"),
        (-3, "s", "− 3"),
        (40000, "n", "40,000"),
        (0.625, "%", "62.5%"),
        (1.5e-8, "", "1.5×10⁻⁸"),
        (float("nan"), "%", "undefined"),
    ],
)
def test_formats(value, style, text):
    assert slot_text(value, style) == text


@given(st.integers(100, 10**8))
def test_halves_round_up_as_by_hand(ten_thousandths):
    exact = Decimal(ten_thousandths) / 10000
    by_hand = exact.quantize(Decimal("0.001"), ROUND_HALF_UP)
    assert Decimal(number(float(exact))) == by_hand
    assert rounded(float(exact)) == float(by_hand)


def test_rounded_terms_that_miss_the_result_are_marked():
    gain = relation(lambda before, after: before - after, 0.9402859586706309, 0.6935361388961918)
    assert slot_text(gain, "eq", 3) == "≈"  # 0.940 − 0.694 is 0.246, and the gain is 0.247
    assert slot_text(gain, "eq", 6) == "="


def test_a_formula_can_wrap_at_its_signs_but_not_inside_brackets():
    markup = mathml(r"a + b = (c + d) \times <<x>> - \text{two words}")
    assert (markup.count("<span>"), markup.count("<math")) == (2, 4)
    assert 'data-slot="x"' in markup
    assert "two\N{NO-BREAK SPACE}words" in markup
