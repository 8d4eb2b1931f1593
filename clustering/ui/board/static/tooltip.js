// The label beside the row under the pointer. Python words the row's name and its figure.

/** @import { Place } from "../payloads.d.ts" */
/** @import { Board } from "./board.js" */
/** @import { Panel } from "./panel.js" */

import { setText } from "./dom.js";
import { figure } from "./numbers.js";

/** Python's last answer, and what it was for. */
let told = { question: "", name: "", detail: "" };
let asking = false;
/** Shows the label again, for wherever the pointer last was. */
let again = () => {};

/** @param {Board} board @param {number} row @param {number} id */
function ask({ base, heat }, row, id) {
  const path = `${base.session}/${encodeURIComponent(base.name)}/${row}/${id}`;
  const question = [path, base.frame, heat?.frame, heat?.order].join();
  if (question === told.question) return told;
  // A page that plays offline has no session.
  if (base.session && !asking) {
    asking = true;
    fetch(new URL(`../../tips/${path}`, import.meta.url))
      .then((response) => response.json())
      .catch(() => [])
      .then(([name = "", detail = ""]) => {
        [told, asking] = [{ question, name, detail }, false];
        again();
      });
  }
  return { name: "", detail: heat ? "…" : "" };
}

/** @param {Board} board */
export function hideTip(board) {
  board.hover = -1;
  board.tip.hidden = true;
}

/** Brings a label that is showing up to date with a new result. */
export const refreshTip = () => again();

/** @param {Board} board @param {Panel} panel @param {Place} at */
export function showTip(board, panel, [x, y]) {
  const { base, heat, hover: row, tip } = board;
  again = () => board.hover === row && showTip(board, panel, [x, y]);
  tip.hidden = row < 0;
  if (row < 0) return;
  const loaded = base.points.length / base.dim;
  const id = row < loaded ? (base.ids?.[row] ?? row) : base.addedIds[row - loaded];
  const { name, detail } = ask(board, row, id);
  const { labels, clusterOf } = panel.state;
  let title = name && name !== `${id}` ? `Row ${id} (${name})` : `Row ${id}`;
  if (labels?.[row] === 255) title += ", in no cluster";
  else if (labels?.[row] !== undefined) title += `, cluster ${(clusterOf ?? labels)[row]}`;
  const place = board.cloud.at(row);
  const values = base.axes.map(({ offset, scale }, axis) =>
    figure(offset + scale * place[axis], 5),
  );
  const lines = [title, heat?.stale ? "" : detail, values.join(", ")];
  setText(tip, lines.filter(Boolean).join("\n"));
  if (tip.parentNode !== panel.frame) panel.frame.append(tip);
  const { width, height } = board.view;
  tip.style.left = `${Math.max(0, x > width / 2 ? x - 14 - tip.offsetWidth : x + 14)}px`;
  tip.style.top = `${Math.max(0, y > height / 2 ? y - 10 - tip.offsetHeight : y + 14)}px`;
}
