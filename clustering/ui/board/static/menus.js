// Tells the press that closes a menu from one that is meant for what lies under it.

// A popover's button, or a drop-down list's, says whether it is open.
const OPEN = '[aria-haspopup][aria-expanded="true"], [role="combobox"][aria-expanded="true"]';
const SIDEBAR = '[data-testid="stSidebar"]:not([data-collapsed="true"])';
const DRAWER = "(max-width: 768px)"; // where Streamlit lays its sidebar over the page

/** @type {Event | null} */
let closing = null;

export const menuIsOpen = () =>
  Boolean(document.querySelector(matchMedia(DRAWER).matches ? `${OPEN}, ${SIDEBAR}` : OPEN));

/** @param {PointerEvent} event A `pointerdown`. */
export const closesMenu = (event) => event === closing;

// The window hears of a press first. By the time it reaches a board, the menu may have closed.
addEventListener("pointerdown", (event) => (closing = menuIsOpen() ? event : null), true);
