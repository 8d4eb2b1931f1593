// The list of the scenes that this browser has kept.

/** @import { Kept } from "./store.js" */

import { button, element, surface } from "./dom.js";
import { forget, openId, reopen } from "./keeper.js";
import { poke } from "./mailbox.js";
import { recent } from "./store.js";

const SIDE = 44;
/** @type {(() => void) | undefined} */
let refresh;
addEventListener("kstable-kept", () => refresh?.());

/** @param {ParentNode} list @param {Kept} scene */
function item(list, scene) {
  const isOpen = scene.id === openId();
  const made = button(list, "", "", async () => {
    if (await reopen(scene)) poke();
  });
  made.className = "ks-kept";
  made.disabled = isOpen;
  const context = surface(element("canvas", "", made), SIDE, SIDE);
  context.fillStyle = "#6a6ee8";
  const pixel = (SIDE - 6) / 100;
  for (const [x, y] of scene.dots) context.fillRect(2 + x * pixel, SIDE - 4 - y * pixel, 1.6, 1.6);
  const when = new Date(scene.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  element("b", "", made, scene.name);
  element("span", "ks-hint", made, `${scene.details} · ${isOpen ? "open now" : when}`);
}

/** @param {ParentNode} parent */
export async function showRecent(parent) {
  const scenes = await recent().catch(() => null);
  const root = element("div", "ks ks-recent");
  const head = element("div", "ks-strip ks-foot ks-small", root);
  element("b", "", head, "Recent scenes, kept in this browser");
  if (scenes?.length) {
    button(head, "Forget them all", "", () => forget().then(() => showRecent(parent)));
  } else element("span", "ks-hint", root, scenes ? "None." : "This browser keeps none.");
  const list = element("div", "ks-list", root);
  for (const scene of scenes ?? []) item(list, scene);
  parent.replaceChildren(root);
  refresh = () => root.isConnected && showRecent(parent);
}
