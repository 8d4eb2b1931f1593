// Turns a mouse, a pen or one finger into camera moves, and into events for Python to act on.

/** @import { Place } from "../payloads.d.ts" */
/** @import { Board } from "./board.js" */
/** @import { Panel } from "./panel.js" */
/** @import { Stroke, Tool } from "./tools.js" */

/**
 * @typedef {object} Press
 * @property {Tool} tool
 * @property {PointerEvent} down
 * @property {"tool" | "pan" | "orbit" | "page"} drags What a drag is for. The page scrolls.
 * @property {boolean} clicks Whether it is the tool's click if it ends where it began.
 * @property {boolean} moved
 */

import { endOf, within } from "./dom.js";
import { closesMenu } from "./menus.js";
import { swept, TOOLS } from "./tools.js";
import { hideTip, showTip } from "./tooltip.js";

// In pixels: how near a row a press must be, and how far it may slip and still be a click.
const MOUSE = { reach: 12, slop: 4 };
const FINGER = { reach: 20, slop: 10 };
const TAP_MS = 500; // a finger that stays longer asks about a row

/** @type {(Press & Stroke) | null} There is one at a time, whichever panel it is on. */
let press = null;

/** @param {PointerEvent} event */
const isFinger = (event) => event.pointerType === "touch";
/** @param {PointerEvent} event */
const precision = (event) => (isFinger(event) ? FINGER : MOUSE);

function dropPress() {
  if (!press) return;
  press.board.sketch = null;
  press.board.redraw();
  press = null;
}

// A second finger cancels the stroke of the first, wherever it lands.
addEventListener("pointerdown", dropPress, true);

/**
 * @param {PointerEvent} event @param {Tool} tool @param {number} row @param {number} dim
 * @returns {Pick<Press, "drags" | "clicks">}
 */
function purpose(event, tool, row, dim) {
  // Ctrl with the first button is macOS's right click.
  const aside = event.button !== 0 || event.shiftKey || event.ctrlKey;
  const clicks = !aside && !closesMenu(event);
  if (clicks && tool.drag && (row >= 0 || !tool.needsRow)) return { clicks, drags: "tool" };
  if (isFinger(event)) return { clicks, drags: "page" };
  return { clicks, drags: dim === 3 && (tool.drag || !aside) ? "orbit" : "pan" };
}

/** @param {Board} board @param {Panel} panel */
export function listen(board, panel) {
  const { canvas } = panel;
  /** @param {Place} at @param {number} reach */
  const pick = (at, reach) => {
    board.cloud.project(board.view);
    return board.cloud.pick(at, reach, panel.live, panel.count, board.hidden);
  };

  canvas.addEventListener("pointerdown", (down) => {
    if (isFinger(down) && !down.isPrimary) return;
    const [at, tool] = [within(canvas, down), TOOLS[board.tool]];
    const row = pick(at, precision(down).reach);
    // In 3D, new points go at the depth of the nearest point on screen.
    const neighbour = pick(at, 3 * MOUSE.reach);
    const depth = neighbour >= 0 ? board.cloud.depth[neighbour] : 0;
    /** @param {Place} point */
    const place = (point) => board.view.unproject(point, depth).slice(0, board.view.dim);
    const meant = purpose(down, tool, row, board.view.dim);
    press = { board, tool, row, place, down, path: [at], moved: false, ...meant };
    canvas.setPointerCapture(down.pointerId);
  });

  /** @param {TouchEvent} event */
  const keepFromScrolling = (event) => {
    // A touch that cannot be cancelled is part of a scroll, such as the one that stops a fling.
    if (!event.cancelable) dropPress();
    else if (press?.drags === "tool") event.preventDefault();
  };
  canvas.addEventListener("touchstart", keepFromScrolling, { passive: false });

  canvas.addEventListener("pointermove", (event) => {
    const [at, tool] = [within(canvas, event), TOOLS[board.tool]];
    // The system's own menu can swallow a release.
    if (event.pointerId === press?.down.pointerId && !event.buttons) dropPress();
    if (!press) {
      if (isFinger(event)) return;
      board.sketch = tool.sized ? swept([at], board) : null;
      board.hover = tool.sized ? -1 : pick(at, MOUSE.reach);
      showTip(board, panel, at);
      return board.redraw();
    }
    if (event.pointerId !== press.down.pointerId) return;
    const [x, y] = endOf(press.path);
    const [dx, dy] = [at[0] - x, at[1] - y];
    if (Math.hypot(dx, dy) < (press.moved ? 2 : precision(event).slop)) return;
    press.moved = true;
    press.path.push(at);
    hideTip(board);
    if (press.drags === "tool") board.sketch = press.tool.sketch?.(press.path, board) ?? null;
    else if (press.drags !== "page") board.view[press.drags](dx, dy);
    board.redraw();
  });

  canvas.addEventListener("pointerup", (event) => {
    if (event.pointerId !== press?.down.pointerId) return;
    const { tool, down, row, moved, drags, clicks } = press;
    const held = isFinger(event) && event.timeStamp - down.timeStamp > TAP_MS;
    const act = moved ? drags === "tool" && tool.drag : clicks && !held && tool.click;
    const gesture = act ? act(press) : null;
    dropPress();
    hideTip(board);
    if (gesture) board.send(gesture);
    else if (isFinger(event) && clicks && !moved) {
      board.hover = row;
      showTip(board, panel, within(canvas, down));
    }
  });
  canvas.addEventListener("pointercancel", () => {
    dropPress();
    hideTip(board);
  });
  canvas.addEventListener("pointerleave", (event) => {
    if (isFinger(event)) return; // it leaves by lifting, and its row's label stays
    if (!press) board.sketch = null;
    hideTip(board);
    board.redraw();
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  /** @param {WheelEvent} event */
  const zoom = (event) => {
    event.preventDefault();
    const factor = Math.exp(-Math.max(-200, Math.min(200, event.deltaY)) / 450);
    board.view.magnify(factor, within(canvas, event));
    hideTip(board);
    board.redraw();
  };
  canvas.addEventListener("wheel", zoom, { passive: false });
}
