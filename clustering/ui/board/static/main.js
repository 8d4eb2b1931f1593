// The entry point: routes each of Python's payloads to whatever draws it.

import { unpack } from "./arrays.js";
import { Board } from "./board.js";
import { showButtons } from "./buttons.js";
import { connect, report, reported } from "./mailbox.js";

const boards = new Map();

const styled = new Promise((resolve) => {
  const href = new URL("board.css", import.meta.url);
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  link.onload = link.onerror = resolve;
  document.head.append(link);
});

function boardNamed(name) {
  if (!boards.has(name)) boards.set(name, new Board(report));
  return boards.get(name);
}

function settled(desk) {
  const shown = [...boards.values()].filter((b) => b.root.isConnected && b.base?.desk === desk);
  return shown.every((board) => board.settled && board.base.ack >= reported());
}

export async function receive(component) {
  const { data, parentElement } = component;
  if (data.kind === "mailbox") return connect(component);
  const [payload] = await Promise.all([unpack(data), styled]);
  if (data.kind === "buttons") return showButtons(parentElement, payload, settled);
  const board = boardNamed(data.name);
  if (data.kind === "board") board.show(parentElement, payload);
  else board.feed(payload);
}
