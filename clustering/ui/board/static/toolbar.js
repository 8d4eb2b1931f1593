// The strips above and below a board's panels: the tools, the key, and the camera's buttons.

/** @import { ToolName } from "../payloads.d.ts" */
/** @import { Board } from "./board.js" */
/** @import { Theme } from "./dom.js" */

import { button, configure, element, surface, touchScreen } from "./dom.js";
import { MARKS } from "./marks.js";
import { savePicture } from "./picture.js";
import { TOOLS } from "./tools.js";
import { zoomIn, zoomOut } from "./zoom.js";

/** @param {ToolName} name @param {number} dim */
function hintFor(name, dim) {
  const [{ hint, drag }, move] = [TOOLS[name], dim === 3 ? "turn" : "pan"];
  if (touchScreen()) {
    const tool = name === "look" ? "Tap a point to read it" : hint.replace("Click", "Tap");
    return `${tool}. Two fingers ${move} and zoom.`;
  }
  return name === "look" ? `${hint}.` : `${hint}. ${drag ? "Shift-drag" : "Drag"} to ${move}.`;
}

/**
 * Select would take the swipes of someone who only scrolls past, so fingers start on Look.
 * @param {ToolName[]} tools
 */
const firstTool = (tools) =>
  touchScreen() && tools[0] === "select" && tools.includes("look") ? "look" : tools[0];

/** @param {Board} board */
export function buildTools(board) {
  const { tools, base } = board;
  tools.replaceChildren();
  tools.hidden = !base.toolbar;
  const group = element("div", "ks-group", tools);
  const buttons = base.tools.map((name) =>
    button(group, TOOLS[name].label, TOOLS[name].hint, () => {
      board.wanted = name;
      choose(name);
    }),
  );
  const sizer = element("label", "ks-field", tools, "Size");
  const slider = element("input", "", sizer);
  configure(slider, { type: "range", min: "6", max: "90", value: `${board.brush}` });
  slider.addEventListener("input", () => (board.brush = slider.valueAsNumber));
  const hint = element("span", "ks-hint", tools);
  /** @param {ToolName} name */
  function choose(name) {
    const tool = TOOLS[name];
    board.tool = board.root.dataset.tool = name;
    for (const [index, each] of buttons.entries()) {
      each.setAttribute("aria-pressed", `${base.tools[index] === name}`);
    }
    sizer.hidden = !tool.sized;
    board.root.classList.toggle("ks-drawing", Boolean(tool.drag && !tool.needsRow));
    hint.textContent = hintFor(name, base.dim);
  }
  choose(base.tools.find((name) => name === board.wanted) ?? firstTool(base.tools));
}

/** @param {Board} board @param {Theme} colours */
export function buildKey(board, colours) {
  const { key, base, heat } = board;
  key.replaceChildren();
  if (heat && board.panels.some((panel) => panel.state.tint === "heat")) {
    const item = element("span", "ks-item", key, `${heat.name}: ${heat.low}`);
    const ramp = element("span", "ks-ramp", item);
    ramp.style.background = `linear-gradient(90deg, ${base.palette.heat})`;
    item.append(heat.high);
  }
  for (const [kind, text] of base.key) {
    const item = element("span", "ks-item", key);
    if (kind) {
      const context = surface(element("canvas", "", item), 20, 20);
      MARKS[kind](context, colours, [10, 10], { size: kind === "gone" ? 4.5 : 7 });
    }
    item.append(text);
  }
}

/** @param {Board} board @param {ParentNode} parent */
export function buildCamera(board, parent) {
  const group = element("div", "ks-group ks-small", parent);
  /** @param {string} label @param {string} hint @param {() => void} act */
  const control = (label, hint, act) => {
    const made = button(group, label, hint, () => {
      act();
      board.redraw();
    });
    made.setAttribute("aria-label", hint);
  };
  control("+", "Zoom in", () => zoomIn(board));
  control("−", "Zoom out", () => zoomOut(board));
  control("Fit", "Fit all points in view", () => board.view.fit(board.cloud.box(board.base.live)));
  control("PNG", "Save the picture as PNG", () => savePicture(board));
}
