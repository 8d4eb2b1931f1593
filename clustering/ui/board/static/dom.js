// Small helpers for the page. Text only ever enters it through textContent.

/** @import { Place } from "../payloads.d.ts" */
/** @typedef {CanvasRenderingContext2D} Context */
/** @typedef {{ ink: string, paper: string, font: string }} Theme */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} [className] @param {ParentNode} [parent] @param {string} [text]
 */
export function element(tag, className, parent, text) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  if (text !== undefined) made.textContent = text;
  parent?.append(made);
  return made;
}

/**
 * `Object.assign`, with the properties' names and types checked.
 * @type {<T extends object>(target: T, properties: Partial<NoInfer<T>>) => T}
 */
export const configure = Object.assign;

/**
 * @param {ParentNode} parent @param {string} label @param {string} hint
 * @param {() => void} onClick
 */
export function button(parent, label, hint, onClick) {
  const made = element("button", "ks-button", parent, label);
  made.type = "button";
  if (hint) made.title = hint;
  made.addEventListener("click", onClick);
  return made;
}

/** @param {Node} node */
export function setText(node, text = "") {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("the browser cannot draw on this canvas");
  return context;
}

/**
 * A canvas's context at the screen's resolution, cleared, in CSS pixels.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height
 */
export function surface(canvas, width, height) {
  const ratio = devicePixelRatio;
  const [w, h] = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== w || canvas.height !== h) [canvas.width, canvas.height] = [w, h];
  const context = contextOf(canvas);
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, width, height);
  return context;
}

/** @param {Context} context @param {Place[]} path */
export function stroke(context, path, closed = false) {
  context.beginPath();
  for (const [x, y] of path) context.lineTo(x, y);
  if (closed) context.closePath();
  context.stroke();
}

/** @param {Context} context @param {Place} from @param {Place} to */
export const line = (context, from, to) => stroke(context, [from, to]);

/** @param {Place} corner @param {Place} opposite */
export const rectangle = ([x0, y0], [x1, y1]) => [
  [x0, y0],
  [x1, y0],
  [x1, y1],
  [x0, y1],
];

/** @param {Place[]} path */
export const endOf = (path) => path[path.length - 1];

/**
 * Where a pointer or a finger is, from an element's top left corner.
 * @param {Element} node @param {MouseEvent | Touch} pointer
 */
export function within(node, { clientX, clientY }) {
  const { left, top } = node.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

/** @param {Element} node @returns {Theme} */
export function theme(node) {
  const style = getComputedStyle(node);
  return { ink: style.color, paper: style.backgroundColor, font: style.fontFamily };
}

export const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
export const touchScreen = () => matchMedia("(pointer: coarse)").matches;
