// Turns the pointer into camera moves, and into events for Python to act on.

/** @import { Place } from "../payloads.d.ts" */
/** @import { Board } from "./board.js" */
/** @import { Panel } from "./panel.js" */
/** @import { Stroke, Tool } from "./tools.js" */

/**
 * @typedef {object} Press
 * @property {Tool} tool
 * @property {number} pointer
 * @property {boolean} aside Whether it is with Shift, or with another button than the first.
 * @property {boolean} camera Whether dragging moves the camera.
 * @property {boolean} moved
 */

import { endOf } from "./dom.js";
import { swept, TOOLS } from "./tools.js";
import { hideTip, showTip } from "./tooltip.js";

const REACH = 12;
const CLICK_SLOP = 4;

/** @param {Board} board @param {Panel} panel */
export function listen(board, panel) {
  const { canvas } = panel;
  /** @type {(Press & Stroke) | null} */
  let press = null;
  /** @param {MouseEvent} event */
  const where = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  /** @param {Place} at @param {number} reach */
  const pick = (at, reach) => {
    board.cloud.project(board.view);
    return board.cloud.pick(at, reach, panel.live, panel.count, board.hidden);
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (press) return;
    const [at, tool, pointer] = [where(event), TOOLS[board.tool], event.pointerId];
    const row = pick(at, REACH);
    const aside = event.button !== 0 || event.shiftKey;
    // In 3D, new points go at the depth of the nearest point on screen.
    const neighbour = pick(at, 3 * REACH);
    const depth = neighbour >= 0 ? board.cloud.depth[neighbour] : 0;
    const camera = aside || !tool.drag || (row < 0 && Boolean(tool.needsRow));
    /** @param {Place} point */
    const place = (point) => board.view.unproject(point, depth).slice(0, board.view.dim);
    press = { board, tool, row, aside, camera, place, path: [at], pointer, moved: false };
    canvas.setPointerCapture(pointer);
  });

  canvas.addEventListener("pointermove", (event) => {
    const [at, tool] = [where(event), TOOLS[board.tool]];
    if (!press) {
      board.sketch = tool.sized ? swept([at], board) : null;
      board.hover = tool.sized ? -1 : pick(at, REACH);
      showTip(board, panel, at);
      return board.redraw();
    }
    if (event.pointerId !== press.pointer) return;
    const [x, y] = endOf(press.path);
    const [dx, dy] = [at[0] - x, at[1] - y];
    if (Math.hypot(dx, dy) < (press.moved ? 2 : CLICK_SLOP)) return;
    press.moved = true;
    press.path.push(at);
    hideTip(board);
    if (!press.camera) board.sketch = press.tool.sketch?.(press.path, board) ?? null;
    else if (board.view.dim === 3 && !(press.aside && !press.tool.drag)) board.view.orbit(dx, dy);
    else board.view.pan(dx, dy);
    board.redraw();
  });

  /** @param {PointerEvent} event */
  const release = (event) => {
    if (event.pointerId !== press?.pointer) return;
    const { tool, moved, camera, aside } = press;
    const act = moved ? !camera && tool.drag : !aside && tool.click;
    const gesture = event.type === "pointerup" && act && act(press);
    press = board.sketch = null;
    hideTip(board);
    if (gesture) board.send(gesture);
    board.redraw();
  };
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", release);
  canvas.addEventListener("pointerleave", () => {
    if (!press) board.sketch = null;
    hideTip(board);
    board.redraw();
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  /** @param {WheelEvent} event */
  const zoom = (event) => {
    event.preventDefault();
    board.view.magnify(Math.exp(-Math.max(-200, Math.min(200, event.deltaY)) / 450), where(event));
    hideTip(board);
    board.redraw();
  };
  canvas.addEventListener("wheel", zoom, { passive: false });
}
