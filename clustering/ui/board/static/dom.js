// Small helpers for the page. Text only ever enters it through textContent.

export function element(tag, className, parent, text) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  if (text !== undefined) made.textContent = text;
  parent?.append(made);
  return made;
}

export function button(parent, label, hint, onClick) {
  const made = element("button", "ks-button", parent, label);
  made.type = "button";
  if (hint) made.title = hint;
  made.addEventListener("click", onClick);
  return made;
}

export function setText(node, text = "") {
  if (node.textContent !== text) node.textContent = text;
}

/** A canvas's context at the screen's resolution, cleared, in CSS pixels. */
export function surface(canvas, width, height) {
  const ratio = devicePixelRatio;
  const [w, h] = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== w || canvas.height !== h) [canvas.width, canvas.height] = [w, h];
  const context = canvas.getContext("2d");
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, width, height);
  return context;
}

export function stroke(context, path, closed = false) {
  context.beginPath();
  for (const [x, y] of path) context.lineTo(x, y);
  if (closed) context.closePath();
  context.stroke();
}

export function theme(node) {
  const style = getComputedStyle(node);
  return { ink: style.color, paper: style.backgroundColor, font: style.fontFamily };
}

export const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export function figure(value, digits = 3) {
  const size = Math.abs(value);
  if (size !== 0 && (size >= 1e15 || size < 1e-6)) return value.toExponential(digits - 1);
  return value.toLocaleString("en-US", {
    maximumSignificantDigits: Math.min(21, Math.max(digits, size.toFixed(0).length)),
  });
}

export const brief = (value) =>
  value >= 1e4 && value < 1e15
    ? value.toLocaleString("en-US", { notation: "compact" })
    : figure(value);

/** How many of the sorted values are at most `limit`. */
export function countUpTo(values, limit) {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Round values from low to high, about `count` of them. */
export function ticks(low, high, count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10, 20].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  const length = Math.min(40, Math.floor(high / step) - first + 1) || 0;
  return Array.from({ length }, (_, index) => (first + index) * step + 0);
}
