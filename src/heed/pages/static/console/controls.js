// Taking the wheels, by keyboard, gamepad or touch.
//
// A device has `read(seconds)`, which returns {forward, turn} from −1 to 1 while its dead-man is
// held and else null, and `drop()`, after which it must be taken hold of anew.

import { element } from "../dom.js";
import { DriveKeys } from "./drive-keys.js";
import { DrivePad } from "./drive-pad.js";
import { DriveStick } from "./drive-stick.js";

/** Milliseconds between commands. */
const PERIOD = 50;
const STATES = {
  idle: ["Drive", "Hold Shift with the arrows or WASD, or a gamepad's bumper, or drag the stick."],
  driving: ["You are driving", "Let go to hand the robot back."],
  teaching: ["You are teaching", "Let go to hand the robot back."],
  other: ["Another viewer is driving", "One person drives at a time."],
  waiting: ["The robot is held", "It waits until it is handed back."],
  taken: ["The robot is held", "A joypad has it, or its driver was lost."],
  past: ["This is the past", "Go back to now to drive."],
};

export class Controls {
  #root;
  #link;
  #frame = null;
  #devices;
  #stick;
  /** While this page has the wheels: {teach}. */
  #hold = null;
  #ticked = performance.now();
  #refusal = "";
  #title = element("b");
  #hint = element("small");
  #teach = element("input", { type: "checkbox" });
  #choice = element("label", { title: "Learn from the keys and this stick" }, this.#teach, "Teach");
  #handBack = element("button", { type: "button", className: "hand-back" }, "Hand back");

  constructor(root, link) {
    [this.#root, this.#link] = [root, link];
    const lost = () => this.#lose();
    const order = (name, fields) => link.can(name) && link.order(name, fields);
    const hooks = { changed: () => this.#tick(), lost, order };
    const keys = new DriveKeys(hooks);
    this.#stick = new DriveStick(hooks);
    this.#devices = [keys, this.#stick, new DrivePad(hooks)];
    this.#handBack.onclick = () => link.order("hand_back", {});
    root.classList.add("controls");
    const words = element("p", { role: "status" }, this.#title, this.#hint);
    const options = element("div", { className: "options" }, this.#choice, this.#handBack);
    root.append(words, options, keys.element, this.#stick.element);
    for (const name of ["blur", "pagehide", "contextmenu"]) addEventListener(name, lost);
    document.addEventListener("visibilitychange", lost);
    link.addEventListener("close", lost);
    setInterval(() => this.#tick(), PERIOD);
  }

  show(frame) {
    // A real robot's weights change only if that was asked for.
    if (!this.#frame) this.#teach.checked = this.#link.hello.kind === "simulator";
    this.#frame = frame;
    this.#tell();
  }

  #tick() {
    const seconds = Math.min(performance.now() - this.#ticked, 2 * PERIOD) / 1000;
    this.#ticked = performance.now();
    const stick = this.#devices.map((device) => device.read(seconds)).find(Boolean);
    const { live, driver } = this.#frame ?? {};
    const mayDrive = live && driver !== "other";
    if (!mayDrive || !document.hasFocus()) this.#lose();
    else if (stick) this.#drive(stick);
    else this.#release({});
  }

  #drive({ forward, turn, teach = this.#teach.checked }) {
    const hold = (this.#hold ??= {});
    hold.teach = teach && this.#link.hello.teach;
    this.#refusal = "";
    this.#link.ask("drive", { forward, turn, teach: hold.teach }).catch((error) => {
      if (hold !== this.#hold) return;
      this.#refusal = error.message;
      this.#lose();
    });
    this.#stick.show({ forward, turn });
    this.#tell();
  }

  /** Stop the robot, with nothing learned and nothing handed back. */
  #lose() {
    for (const device of this.#devices) device.drop();
    this.#release({ lost: true });
  }

  #release(how) {
    if (!this.#hold) return;
    this.#hold = null;
    this.#link.ask("release", how).catch(() => {}); // a closed socket has released already
    this.#stick.show({ forward: 0, turn: 0 });
    this.#tell();
  }

  get #state() {
    const { live, driver, takeover } = this.#frame;
    if (this.#hold) return this.#hold.teach ? "teaching" : "driving";
    if (!live) return "past";
    if (driver === "other") return "other";
    return takeover && !driver ? "waiting" : "idle";
  }

  #tell() {
    const state = this.#state;
    const isReal = this.#link.hello.kind === "robot";
    const [title, usual] = STATES[state === "waiting" && isReal ? "taken" : state];
    const hint = this.#refusal || usual;
    if (state === this.#root.dataset.state && hint === this.#hint.textContent) return;
    this.#root.dataset.state = state;
    [this.#title.textContent, this.#hint.textContent] = [title, hint];
    this.#handBack.hidden = state !== "waiting" || !this.#link.can("hand_back");
    this.#choice.hidden = !this.#link.hello.teach || !this.#handBack.hidden;
  }
}
