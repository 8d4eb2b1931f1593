// The entry point: routes each of Python's payloads to whatever draws it.

/** @import { Base, Component, Feed, Payload } from "../payloads.d.ts" */

import { unpack } from "./arrays.js";
import { Board } from "./board.js";
import { showButtons } from "./buttons.js";
import { configure, element } from "./dom.js";
import { connect, isOver, report, reported } from "./mailbox.js";
import { showRecent } from "./recent.js";
import { refreshTip } from "./tooltip.js";

/** @type {Map<string, Board>} */
const boards = new Map();
/** @type {Map<string, Feed[]>} Feeds that overtook their board's first base. */
const early = new Map();

/** @param {string} name */
const style = (name) =>
  new Promise((resolve) => {
    const { href } = new URL(name, import.meta.url);
    const link = configure(element("link"), { rel: "stylesheet", href });
    link.onload = link.onerror = resolve;
    document.head.append(link);
  });
const styled = style("board.css");
style("kept.css");

/** @param {ParentNode} parent @param {Base} base */
function showBoard(parent, base) {
  // Each session numbers its frames afresh, and so gets boards of its own.
  if (boards.get(base.name)?.base.session !== base.session) boards.delete(base.name);
  const board = boards.get(base.name) ?? new Board(report, base, early.get(base.name));
  boards.set(base.name, board);
  early.delete(base.name);
  board.show(parent, base);
}

/** @param {Feed} feed */
function feedBoard(feed) {
  const board = boards.get(feed.name);
  if (board?.base.session === feed.session) board.feed(feed);
  else early.set(feed.name, [...(early.get(feed.name) ?? []), feed]);
}

/** @param {string} workspace */
function settled(workspace) {
  const shown = [...boards.values()].filter(
    (b) => b.root.isConnected && b.base.workspace === workspace,
  );
  return shown.every((board) => board.settled && board.base.ack >= reported());
}

/** @param {Component} component */
export async function receive({ data, parentElement, setStateValue }) {
  if (data.kind === "mailbox") return connect(data, setStateValue);
  if (data.kind === "recent") return showRecent(parentElement);
  const [unpacked] = await Promise.all([unpack(data), styled]);
  if (isOver(data.session)) return;
  const payload = /** @type {Payload} */ (unpacked);
  if (payload.kind === "buttons") showButtons(parentElement, payload, settled);
  else if (payload.kind === "board") showBoard(parentElement, payload);
  else feedBoard(payload);
  refreshTip();
}
