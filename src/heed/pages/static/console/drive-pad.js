// Driving by gamepad, in the browser's standard mapping, with the buttons of docs/joypad.md.

const [TEACH, DRIVE] = [4, 5];
const ORDERS = [
  [0, "confirm", {}],
  [1, "estop", { engaged: true }],
  [3, "keep", {}],
  [8, "undo", {}],
];
/** The share of a stick's travel that counts as centred. */
const DEAD_ZONE = 0.15;
/** Seconds off centre, with no dead-man held, after which a stick is taken to drift. */
const DRIFT = 1.5;

export class DrivePad {
  #order;
  #lost;
  /** The pad that is held, by index. */
  #held = null;
  /** By index: {pressed, armed, adrift}. A pad is armed once it was seen with no dead-man held. */
  #states = new Map();

  constructor({ order, lost }) {
    [this.#order, this.#lost] = [order, lost];
  }

  read(seconds) {
    const pads = (navigator.getGamepads?.() ?? []).filter((pad) => pad?.mapping === "standard");
    if (this.#held !== null && !pads.some((pad) => pad.index === this.#held)) this.#lost();
    const sticks = pads.map((pad) => this.#readOne(pad, seconds)).filter(Boolean);
    const stick = sticks.find(({ index }) => index === this.#held) ?? sticks[0] ?? null;
    this.#held = stick?.index ?? null;
    return stick;
  }

  drop() {
    this.#held = null;
    for (const state of this.#states.values()) state.armed = false;
  }

  #readOne({ index, buttons, axes }, seconds) {
    const pressed = buttons.map((each) => each.pressed);
    // A browser shows a pad only once it is pressed, and that press is meant for nothing else.
    const state = this.#states.get(index) ?? { pressed, armed: false, adrift: 0 };
    for (const [number, name, fields] of ORDERS) {
      if (pressed[number] && !state.pressed[number]) this.#order(name, fields);
    }
    this.#states.set(index, Object.assign(state, { pressed }));
    const [forward, turn] = [beyondDeadZone(-axes[1]), beyondDeadZone(-axes[0])];
    const held = pressed[TEACH] || pressed[DRIVE];
    if (!forward && !turn) state.adrift = 0;
    else if (!held) state.adrift += seconds;
    state.armed ||= !held;
    if (!held || !state.armed) return null;
    const trust = state.adrift < DRIFT ? 1 : 0;
    return { index, forward: trust * forward, turn: trust * turn, teach: !pressed[DRIVE] };
  }
}

function beyondDeadZone(travel) {
  return (Math.sign(travel) * Math.max(Math.abs(travel) - DEAD_ZONE, 0)) / (1 - DEAD_ZONE);
}
