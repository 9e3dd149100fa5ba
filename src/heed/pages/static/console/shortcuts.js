// The keys that work all over the page.

import { byId, onKeys } from "../dom.js";

export function listenToShortcuts(link, transport) {
  // Captured at the window, so that no field or view can swallow it.
  const onEscape = ({ key, repeat }) => {
    if (key === "Escape" && !repeat && link.can("estop")) link.order("estop", { engaged: true });
  };
  addEventListener("keydown", onEscape, { capture: true });

  const actions = {
    "?": () => byId("help").togglePopover(),
    "/": () => byId("task").focus(),
    t: () => transport.focus(),
    p: () => transport.toggle(),
    l: () => transport.goLive(),
  };
  onKeys(document, actions, ({ target }) => !target.matches("input:not([type=checkbox], [type=number]), textarea"));
}
