// The keyboard: undo and redo, the lesson's steps, a board's camera, and its playhead.

/** @import { Board } from "./board.js" */

import { shownWorkspace } from "./buttons.js";
import { configure } from "./dom.js";
import { report } from "./mailbox.js";
import { menuIsOpen } from "./menus.js";
import { hideTip } from "./tooltip.js";
import { zoomIn, zoomOut } from "./zoom.js";

const PAN_PX = 48;
/** @type {Partial<Record<string, [right: number, down: number]>>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Partial<Record<string, typeof zoomIn>>} With or without Shift. */
const ZOOMS = { "+": zoomIn, "=": zoomIn, "-": zoomOut, _: zoomOut };
/** @type {Partial<Record<string, string>>} The buttons of pages/lesson.py. */
const LESSON = {
  ArrowLeft: ".st-key-lesson-back button",
  ArrowRight: ".st-key-lesson-next button",
};

const SLIDER = 'input[type="range"], [role="slider"]';
const USES_ARROWS = '.ks-row, select, [role="radiogroup"], [role="grid"]';
// A closed drop-down list is a text field too, and keeps the focus after a choice.
const FIELD = `textarea, [contenteditable="true"], input:not(${SLIDER}, [type="checkbox"],
  [type="radio"], [type="file"], [role="combobox"][aria-expanded="false"])`;

let clicked = false; // whether a pointer put the focus where it is, and not the Tab key

/** @param {Event} event @param {string} selector */
const isIn = ({ target }, selector) => target instanceof Element && target.closest(selector);
/** @param {KeyboardEvent} event */
const isPlain = (event) => !(event.ctrlKey || event.metaKey || event.altKey);

/**
 * A Latin layout says which letter a key is, wherever it puts it. Any other goes by QWERTY's places.
 * @param {KeyboardEvent} event
 */
function letterOf({ key, code }) {
  const foreign = /[^\p{ASCII}\p{Script=Latin}]/u.test(key);
  return (foreign ? code.replace("Key", "") : key).toLowerCase();
}

/** Returns whether it took the key. @param {KeyboardEvent} event */
function undoOrRedo(event) {
  // Windows reports AltGr as Ctrl with Alt.
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return false;
  const type = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[letterOf(event)];
  const workspace = shownWorkspace();
  if (!type || workspace === undefined) return false;
  report({ type, workspace });
  return true;
}

/** Returns whether it took the key. @param {KeyboardEvent} event */
function turnLesson(event) {
  const selector = isPlain(event) && !event.shiftKey && LESSON[event.key];
  const button = selector && document.querySelector(selector);
  if (!(button instanceof HTMLElement) || menuIsOpen()) return false;
  // Someone who tabs to a control has only the arrows to work it with. Someone who clicked it
  // has finished with it, unless it is a slider.
  if (isIn(event, SLIDER) || (!clicked && isIn(event, USES_ARROWS))) return false;
  button.click();
  return true;
}

/** @param {KeyboardEvent} event */
function onPageKey(event) {
  if (event.key === "Tab") clicked = false;
  if (isIn(event, FIELD) || !(undoOrRedo(event) || turnLesson(event))) return;
  event.preventDefault();
  event.stopPropagation();
}

// On the way down, since Streamlit's widgets keep some keys from bubbling up.
addEventListener("keydown", onPageKey, true);
addEventListener("pointerdown", () => (clicked = true), true);

/** Returns whether it took the key. @param {Board} board @param {KeyboardEvent} event */
function steer(board, event) {
  const { player, view } = board;
  const [arrow, zoom] = [ARROWS[event.key], ZOOMS[event.key]];
  if (zoom) zoom(board);
  else if (!arrow) return false;
  else if (event.target === player?.slider) player.nudge(arrow[0] - arrow[1]);
  else if (isIn(event, `${SLIDER}, select`)) return false;
  else {
    const move = view.dim === 3 && event.shiftKey ? "orbit" : "pan";
    view[move](-PAN_PX * arrow[0], -PAN_PX * arrow[1]);
  }
  return true;
}

/** @param {Board} board */
export function listenForKeys(board) {
  const ariaLabel = "The picture. Arrow keys pan, and plus and minus zoom";
  configure(board.row, { tabIndex: 0, role: "group", ariaLabel });
  board.root.addEventListener("keydown", (event) => {
    if (!isPlain(event) || !steer(board, event)) return;
    event.preventDefault();
    hideTip(board);
    board.redraw();
  });
}
