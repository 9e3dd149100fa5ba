// Driving by keyboard. Shift is the dead-man, and the arrows or W A S D are the stick.

import { element } from "../dom.js";
import { clamp } from "../numbers.js";

/** By position, whatever the keyboard's language. */
const KEYS = {
  KeyW: "ahead",
  KeyA: "left",
  KeyS: "back",
  KeyD: "right",
  ArrowUp: "ahead",
  ArrowLeft: "left",
  ArrowDown: "back",
  ArrowRight: "right",
};
const CAPS = { ahead: "↑", left: "←", back: "↓", right: "→" };
const TYPING = "input:not([type=checkbox], [type=range]), textarea, select, dialog";
const HAS_ARROWS = "input[type=range], .timeline";
/** Seconds from the centre to full travel, slow enough that a tap corrects the heading, and back. */
const [PUSH, SPRING] = [{ forward: 0.4, turn: 0.9 }, 0.1];

/** The share of its fastest turn at which keys turn the robot. At the whole, people overshoot. */
const TURN = 0.45;

export class DriveKeys {
  #down = new Set();
  #stick = null;
  #caps = Object.entries(CAPS).map(([className, sign]) => element("kbd", { className }, sign));
  element = element(
    "div",
    { className: "keys", title: "Hold Shift, and steer with the arrows or W A S D" },
    element("kbd", { className: "shift" }, "Shift"),
    ...this.#caps,
  );

  /** `changed` hears when the keys take hold or let go, and `lost` when they cannot be trusted. */
  constructor({ changed, lost }) {
    const press = (event) => {
      if (event.key === "Meta" && this.#stick) return lost(); // macOS now sends no keyup
      if (!steers(event)) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.repeat) return; // it may have been down since before the controls were lost
      this.#down.add(event.code);
      this.#light();
      if (this.#stick) return;
      this.#stick = { forward: 0, turn: 0 };
      changed();
    };
    const lift = (event) => {
      if (!this.#stick) return;
      this.#down.delete(event.code);
      this.#light();
      if (event.shiftKey) return;
      this.drop();
      changed();
    };
    addEventListener("keydown", press, { capture: true });
    addEventListener("keyup", lift, { capture: true });
  }

  read(seconds) {
    if (!this.#stick) return null;
    const axis = (plus, minus) => this.#isDown(plus) - this.#isDown(minus);
    return (this.#stick = {
      forward: ramped(this.#stick.forward, axis("ahead", "back"), PUSH.forward, seconds),
      turn: ramped(this.#stick.turn, TURN * axis("left", "right"), PUSH.turn, seconds),
    });
  }

  drop() {
    this.#stick = null;
    this.#down.clear();
    this.#light();
  }

  #isDown(way) {
    return [...this.#down].some((code) => KEYS[code] === way);
  }

  #light() {
    for (const cap of this.#caps) cap.classList.toggle("down", this.#isDown(cap.classList[0]));
  }
}

function steers({ code, shiftKey, ctrlKey, altKey, metaKey, target }) {
  if (!shiftKey || ctrlKey || altKey || metaKey || !Object.hasOwn(KEYS, code)) return false;
  return !target.closest(code.startsWith("Arrow") ? `${TYPING}, ${HAS_ARROWS}` : TYPING);
}

function ramped(value, target, push, seconds) {
  const most = seconds / (target && value * target >= 0 ? push : SPRING);
  return value + clamp(target - value, -most, most);
}
