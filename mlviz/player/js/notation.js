/** How numbers are printed: the twin of notation.py, which describes the formats. */

const [SMALL, TINY, HUGE, NUDGE] = [0.01, 1e-6, 1e9, 1 + 1e-14];

/** @param {string} text */
const trimmed = (text) => (text.includes(".") ? text.replace(/\.?0*$/, "") : text);

/** @param {string} text */
const raised = (text) => text.replace(/./g, (sign) => "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"["-0123456789".indexOf(sign)] ?? "");

/**
 * @param {number} value
 * @param {number} digits
 * @param {boolean} [zeros]
 * @returns {string}
 */
export function numberText(value, digits, zeros = false) {
  if (Number.isNaN(value)) return "undefined";
  const size = Math.abs(value);
  let text = "∞";
  if (size < HUGE && !(size > 0 && size < TINY)) {
    const decimals = size > 0 && size < SMALL ? digits - 1 - Math.floor(Math.log10(size)) : digits;
    text = (Math.floor(size * 10 ** decimals * NUDGE + 0.5) / 10 ** decimals).toFixed(decimals);
    if (!zeros || size < SMALL || Number.isInteger(size)) text = trimmed(text);
  } else if (size < Infinity) {
    const [mantissa, exponent] = Math.min(size * NUDGE, 1.797e308)
      .toExponential(digits - 1)
      .split("e");
    text = `${trimmed(mantissa)}×10${raised(exponent)}`;
  }
  return value < 0 ? `−${text}` : text;
}

/**
 * @param {number|string|null} given
 * @param {string} style
 * @param {number} digits
 * @returns {string}
 */
export function slotText(given, style, digits) {
  if (typeof given === "string") return given;
  if (style === "eq") return (given >> STYLE.digits.indexOf(digits)) & 1 ? "=" : "≈";
  const value = Number(given ?? NaN);
  if (Number.isNaN(value)) return numberText(value, digits);
  if (style === "n" && Math.abs(value) < 1e15) {
    return String(Math.trunc(value))
      .replace(/\B(?=(\d{3})+$)/g, ",")
      .replace("-", "−");
  }
  if (style === "%") return `${numberText(value * 100, digits - 2)}%`;
  if (style === "s") return `${value < 0 ? "−" : "+"} ${numberText(Math.abs(value), digits)}`;
  const text = numberText(value, digits, style === "f");
  return style === "p" && (value < 0 || text.includes("×")) ? `(${text})` : text;
}
