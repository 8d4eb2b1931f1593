// Numbers: writing them, searching sorted ones, and choosing round ones for an axis.

/** @param {number} value */
export function figure(value, digits = 3) {
  const size = Math.abs(value);
  if (size !== 0 && (size >= 1e15 || size < 1e-6)) return value.toExponential(digits - 1);
  const maximumSignificantDigits = Math.min(21, Math.max(digits, size.toFixed(0).length));
  return value.toLocaleString("en-US", { maximumSignificantDigits });
}

/** @param {number} value */
export const brief = (value) =>
  value >= 1e4 && value < 1e15
    ? value.toLocaleString("en-US", { notation: "compact" })
    : figure(value);

/**
 * How many of the sorted values are at most `limit`.
 * @param {ArrayLike<number>} values @param {number} limit
 */
export function countUpTo(values, limit) {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Round values from low to high, about `count` of them.
 * @param {number} low @param {number} high @param {number} count
 */
export function ticks(low, high, count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const factor = [1, 2, 5, 10, 20].find((each) => each * power >= rough);
  if (!factor) return [];
  const step = power * factor;
  const first = Math.ceil(low / step);
  const length = Math.min(40, Math.floor(high / step) - first + 1) || 0;
  return Array.from({ length }, (_, index) => (first + index) * step + 0);
}

/**
 * Powers of ten from low to high, at most `most` of them.
 * @param {number} low @param {number} high @param {number} most
 */
export function decades(low, high, most) {
  const [first, last] = [Math.ceil(Math.log10(low) - 1e-9), Math.floor(Math.log10(high) + 1e-9)];
  const step = Math.max(1, Math.ceil((last - first + 1) / most));
  const length = Math.floor((last - first) / step) + 1;
  return Array.from({ length }, (_, index) => 10 ** (first + index * step));
}
