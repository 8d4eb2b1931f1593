// The tools: what each sketches while it is dragged, and the event that it sends to Python.

/** @import { Place, ToolName } from "../payloads.d.ts" */
/** @import { Board } from "./board.js" */
/** @import { Sketch } from "./marks.js" */

/**
 * An event, as ui/runtime/gestures.py reads it.
 * @typedef {{ type: "delete", row: number }
 *   | { type: "add", at: Place }
 *   | { type: "move", row: number, at: Place }
 *   | { type: "choose", rows: number[] }
 *   | { type: "brush" | "stamp", path: Place[], radius: number }
 *   | ({ type: "cut" | "select", matrix: number[][] } & Sketch)} Gesture
 */

/**
 * @typedef {object} Stroke
 * @property {Board} board
 * @property {Place[]} path Where the pointer has been on screen.
 * @property {number} row The row on which it began, or -1.
 * @property {(point: Place) => Place} place From the screen to the board's units.
 */

/** @typedef {(path: Place[], board: Board) => Sketch} Shape */
/** @typedef {(stroke: Stroke) => Gesture | null} Act */

/**
 * @typedef {object} Tool
 * @property {string} label
 * @property {string} hint
 * @property {Act} [click]
 * @property {Act} [drag] A tool without it leaves dragging to the camera.
 * @property {Shape} [sketch]
 * @property {boolean} [sized]
 * @property {boolean} [needsRow]
 */

import { endOf, rectangle } from "./dom.js";

/** @type {Shape} */
const outline = (path) => ({ path, closed: true });
/** @type {Shape} */
const box = (path) => ({ path: rectangle(path[0], endOf(path)), closed: true });
/** @type {Shape} */
export const swept = (path, board) => ({ path, radius: board.brush });

/** @param {"cut" | "select"} type @param {Shape} shape @returns {Act} */
function region(type, shape) {
  return ({ board, path }) => ({ type, ...shape(path, board), matrix: board.view.matrix });
}

/** @param {"brush" | "stamp"} type @param {(path: Place[]) => Place[]} part @returns {Act} */
function paint(type, part) {
  return ({ board, path, place }) => ({
    type,
    path: part(path).map(place),
    radius: board.brush / board.view.scale,
  });
}

/** @type {Act} */
const deleteRow = ({ row }) => (row >= 0 ? { type: "delete", row } : null);
const stamp = paint("stamp", (path) => path.slice(-1));
const brush = paint("brush", (path) => path);

/** @type {Record<ToolName, Tool>} */
export const TOOLS = {
  look: { label: "Look", hint: "Drag to move the view, scroll to zoom" },
  delete: { label: "Delete", hint: "Click a point to delete it", click: deleteRow },
  box: {
    label: "Box",
    hint: "Drag a box to delete all in it",
    click: deleteRow,
    sketch: box,
    drag: region("cut", box),
  },
  lasso: {
    label: "Lasso",
    hint: "Draw around points to delete them",
    click: deleteRow,
    sketch: outline,
    drag: region("cut", outline),
  },
  add: {
    label: "Add",
    hint: "Click to add a point",
    click: ({ path, place }) => ({ type: "add", at: place(path[0]) }),
  },
  move: {
    label: "Move",
    hint: "Drag a point to move it",
    needsRow: true,
    sketch: (path) => ({ path: [path[0], endOf(path)] }),
    drag: ({ row, path, place }) => ({ type: "move", row, at: place(endOf(path)) }),
  },
  brush: {
    label: "Brush",
    hint: "Drag to spray points",
    sized: true,
    sketch: swept,
    click: brush,
    drag: brush,
  },
  stamp: {
    label: "Blob",
    hint: "Click to stamp a blob",
    sized: true,
    sketch: (path, board) => swept(path.slice(-1), board),
    click: stamp,
    drag: stamp,
  },
  erase: {
    label: "Eraser",
    hint: "Drag to erase points",
    sized: true,
    sketch: swept,
    click: region("cut", swept),
    drag: region("cut", swept),
  },
  select: {
    label: "Select",
    hint: "Click a point, or draw around several, to select",
    click: ({ row }) => ({ type: "choose", rows: row >= 0 ? [row] : [] }),
    sketch: outline,
    drag: region("select", outline),
  },
};
