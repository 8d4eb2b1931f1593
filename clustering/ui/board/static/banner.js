// A warning at the foot of the window, about what only the browser can know.

import { button, element } from "./dom.js";

/** @type {HTMLElement | null} */
let shown = null;
let last = "";

function openSceneMenu() {
  const menu = document.querySelector(".st-key-scene-menu button");
  if (menu instanceof HTMLElement) menu.click();
}

/** Takes away a warning about the open scene, once another is open. */
export function withdraw() {
  if (!shown?.querySelector(".ks-primary")) return;
  shown.remove();
  last = "";
}

/** @param {string} text @param {boolean} offersSave */
export function warn(text, offersSave = false) {
  if (text === last) return; // so that one that was dismissed stays away
  last = text;
  shown?.remove();
  const banner = element("div", "ks ks-banner", document.body);
  shown = banner;
  element("span", "", banner, text).role = "alert";
  if (offersSave) button(banner, "Save it…", "", openSceneMenu).classList.add("ks-primary");
  button(banner, "Dismiss", "", () => banner.remove());
}
