// Two fingers on a board: they zoom about their middle, and pan, or turn in 3D.

/** @import { Place } from "../payloads.d.ts" */
/** @import { Board } from "./board.js" */
/** @typedef {{ middle: Place, apart: number }} Grip */

import { within } from "./dom.js";
import { hideTip } from "./tooltip.js";

/**
 * The first two fingers on the board, as seen from the panel under the first.
 * @param {Board} board @param {TouchList} touches @returns {Grip | null}
 */
function gripOf({ panels }, touches) {
  const [first, second] = [...touches].flatMap((touch) =>
    panels.filter(({ canvas }) => canvas === touch.target).map(({ canvas }) => ({ touch, canvas })),
  );
  if (!second) return null;
  const [[x0, y0], [x1, y1]] = [first, second].map(({ touch }) => within(first.canvas, touch));
  return { middle: [(x0 + x1) / 2, (y0 + y1) / 2], apart: Math.hypot(x1 - x0, y1 - y0) || 1 };
}

/** @param {Board} board */
export function listenForPinches(board) {
  /** @type {Grip | null} */
  let grip = null;
  /** @param {TouchEvent} event */
  const follow = (event) => {
    const before = grip;
    // An event that cannot be cancelled belongs to a scroll that the browser has begun.
    grip = event.cancelable ? gripOf(board, event.touches) : null;
    if (!grip) return;
    event.preventDefault();
    if (!before || event.type !== "touchmove") return;
    const [{ view }, [x, y]] = [board, before.middle];
    view.magnify(grip.apart / before.apart, before.middle);
    view[view.dim === 3 ? "orbit" : "pan"](grip.middle[0] - x, grip.middle[1] - y);
    hideTip(board);
    board.redraw();
  };
  for (const type of /** @type {const} */ (["touchstart", "touchmove", "touchend"])) {
    board.row.addEventListener(type, follow, { passive: false });
  }
}
