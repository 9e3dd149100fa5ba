// Clear buttons that lie over the drawn nodes and counts, for the pointer, the keyboard and
// screen readers. One of them is in the tab order, and the arrow keys move among them.

import { element } from "../dom.js";
import { foldLabel, standing } from "./graph-words.js";

export class Targets {
  layer = element("div", { className: "targets" });
  #buttons = new Map();
  #boxes = new WeakMap();
  #current = null;

  constructor() {
    this.layer.addEventListener("focusin", ({ target }) => this.#rove(target));
  }

  /** Return the box that an element stands for, if any. */
  boxOf(target) {
    return this.#boxes.get(target);
  }

  /** Give each card and count of a layout its button, keeping those that there are. */
  place(layout) {
    const [old, focused] = [this.#buttons, this.boxOf(document.activeElement)];
    this.#buttons = new Map();
    for (const box of layout.boxes.filter(({ node, fold }) => node || fold)) {
      const button = old.get(box.key) ?? element("button", { type: "button", tabIndex: -1 });
      if (!old.delete(box.key)) this.layer.append(button);
      const { x, y, width, height } = box;
      const sides = { left: x, top: y - height / 2, width, height };
      for (const [side, pixels] of Object.entries(sides)) button.style[side] = `${pixels}px`;
      if (box.fold) button.ariaLabel = button.title = foldLabel(box.fold);
      this.#buttons.set(box.key, button);
      this.#boxes.set(button, box);
    }
    for (const button of old.values()) button.remove();
    if (this.#current?.isConnected) return;
    this.#rove(this.#buttons.get(focused?.from?.key) ?? this.#buttons.values().next().value);
    if (focused) this.#current.focus({ preventScroll: true });
  }

  /** Bring the nodes' accessible names up to date. */
  name(layout, memory, selected) {
    for (const [node, { key }] of layout.cards) {
      const [button, label] = [this.#buttons.get(key), `${node.name}, ${standing(node, memory)}`];
      const current = node.name === selected ? "true" : null;
      if (button.ariaLabel !== label) button.ariaLabel = label;
      if (button.ariaCurrent !== current) button.ariaCurrent = current;
    }
  }

  /** Focus the nearest button to the right (1, 0), below (0, 1), and so on. */
  move(right, down) {
    const from = this.boxOf(this.#current);
    let [nearest, least] = [this.#current, Infinity];
    for (const button of this.#buttons.values()) {
      const box = this.boxOf(button);
      const [dx, dy] = [box.x - from.x, box.y - from.y];
      const ahead = dx * right + dy * down;
      if (ahead <= 0 || (down && dx)) continue;
      const related = box.from === from || from.from === box;
      const cost = Math.abs(dy) + (right ? ahead + (related ? 0 : 1e6) : 0);
      if (cost < least) [nearest, least] = [button, cost];
    }
    nearest?.focus({ preventScroll: true, focusVisible: true });
  }

  #rove(button) {
    if (this.#current) this.#current.tabIndex = -1;
    this.#current = Object.assign(button, { tabIndex: 0 });
  }
}
