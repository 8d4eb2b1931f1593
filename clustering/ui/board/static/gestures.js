// Turns the pointer into camera moves, and into events for Python to act on.

import { hideTip, showTip } from "./tooltip.js";

const REACH = 12;
const CLICK_SLOP = 4;

const boxOf = (path) => {
  const [[x0, y0], [x1, y1]] = [path[0], path.at(-1)];
  return [
    [x0, y0],
    [x1, y0],
    [x1, y1],
    [x0, y1],
  ];
};
const outline = (path) => ({ path, closed: true });
const swept = (path, board) => ({ path, radius: board.brush });
const region =
  (type, shape) =>
  ({ board, path }) => ({ type, ...shape(path, board), matrix: board.view.matrix });
const deleteRow = ({ row }) => row >= 0 && { type: "delete", row };
const paint =
  (type, part) =>
  ({ board, path, place }) => ({
    type,
    path: part(path).map(place),
    radius: board.brush / board.view.scale,
  });
const stamp = paint("stamp", (path) => path.slice(-1));
const brush = paint("brush", (path) => path);

// A tool without `drag` leaves dragging to the camera.
export const TOOLS = {
  look: { label: "Look", hint: "Drag to move the view, scroll to zoom" },
  delete: { label: "Delete", hint: "Click a point to delete it", click: deleteRow },
  box: {
    label: "Box",
    hint: "Drag a box to delete all in it",
    click: deleteRow,
    sketch: (path) => outline(boxOf(path)),
    drag: region("cut", (path) => outline(boxOf(path))),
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
    sketch: (path) => ({ path: [path[0], path.at(-1)] }),
    drag: ({ row, path, place }) => ({ type: "move", row, at: place(path.at(-1)) }),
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

export function listen(board, panel) {
  const { canvas } = panel;
  let press = null;
  const where = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const pick = (at, reach) => {
    board.cloud.project(board.view);
    return board.cloud.pick(at, reach, panel.live, panel.count, board.hidden);
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (press || !board.base) return;
    const [at, tool] = [where(event), TOOLS[board.tool]];
    const row = pick(at, REACH);
    const aside = event.button !== 0 || event.shiftKey;
    // In 3D, new points go at the depth of the nearest point on screen.
    const neighbour = pick(at, 3 * REACH);
    const depth = neighbour >= 0 ? board.cloud.depth[neighbour] : 0;
    const camera = aside || !tool.drag || (tool.needsRow && row < 0);
    const place = (point) => board.view.unproject(point, depth).slice(0, board.view.dim);
    press = {
      board,
      tool,
      row,
      aside,
      camera,
      place,
      path: [at],
      pointer: event.pointerId,
      moved: false,
    };
    canvas.setPointerCapture(event.pointerId);
  });

  canvas.addEventListener("pointermove", (event) => {
    if (!board.base) return;
    const [at, tool] = [where(event), TOOLS[board.tool]];
    if (!press) {
      board.sketch = tool.sized ? swept([at], board) : null;
      board.hover = tool.sized ? -1 : pick(at, REACH);
      showTip(board, panel, at);
      return board.redraw();
    }
    const [dx, dy] = at.map((value, axis) => value - press.path.at(-1)[axis]);
    if (event.pointerId !== press.pointer || Math.hypot(dx, dy) < (press.moved ? 2 : CLICK_SLOP))
      return;
    press.moved = true;
    press.path.push(at);
    hideTip(board);
    if (!press.camera) board.sketch = press.tool.sketch(press.path, board);
    else if (board.view.dim === 3 && !(press.aside && !press.tool.drag)) board.view.orbit(dx, dy);
    else board.view.pan(dx, dy);
    board.redraw();
  });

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
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      board.view.magnify(
        Math.exp(-Math.max(-200, Math.min(200, event.deltaY)) / 450),
        where(event),
      );
      hideTip(board);
      board.redraw();
    },
    { passive: false },
  );
}
