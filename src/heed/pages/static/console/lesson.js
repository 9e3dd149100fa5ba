// The lesson: the weights that it moves, what that means in words, and keeping or undoing it.

import { element } from "../dom.js";
import { clamp, written } from "../numbers.js";

const HOW = "When it does the wrong thing, steer it the right way for a few seconds, then let go.";
const WAITING = "The robot waits for you. Watch what it does, and steer it if it goes wrong.";
/** How many of the weights that moved most are listed. */
const LISTED = 4;
/** The factor, up or down, at which a bar is full. */
const FULL = 4;

export class LessonView {
  #link;
  #graph;
  #shown = null;
  #words = element("div", { role: "status" });
  #weights = element("ul", { className: "weights", ariaLabel: "The weights that moved" });
  #buttons;

  constructor(root, link, graph) {
    [this.#link, this.#graph] = [link, graph];
    const offer = (order, text, title, fields = () => ({})) => {
      const onclick = () => link.order(order, fields());
      return [order, element("button", { type: "button", title, onclick }, text)];
    };
    this.#buttons = Object.fromEntries([
      offer("speed", "Watch it", "Let the simulation run", () => ({ factor: 1 })),
      offer("keep", "Keep", "End this lesson, and keep it"),
      offer("undo", "Undo", "Take back what was last taught"),
      offer("restart", "Run again", "Start the simulation again, with what it has learned"),
      offer("prefer", "", "Teach that this should win now", () => ({ node: graph.selected })),
    ]);
    this.#buttons.speed.className = "primary";
    root.classList.add("lesson");
    const tools = element("div", { className: "tools" }, ...Object.values(this.#buttons));
    root.append(element("div", { className: "told" }, this.#words, this.#weights), tools);
  }

  show(frame) {
    const [{ lesson, live }, node] = [frame, this.#graph.selected];
    const waits = live && frame.speed === 0 && frame.time === 0;
    const shown = JSON.stringify([lesson, live, node, waits]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const { keep, undo, prefer, speed, restart } = this.#buttons;
    for (const [order, made] of Object.entries(this.#buttons)) made.hidden = !this.#link.can(order);
    keep.disabled = undo.disabled = !lesson?.can_undo;
    speed.hidden ||= !waits;
    restart.hidden ||= waits;
    prefer.hidden ||= !node || !live;
    prefer.replaceChildren(element("bdi", {}, `Prefer ${node}`));
    const words = lesson ? said(lesson, waits) : [element("small", {}, "Teaching is off.")];
    if (words.map((each) => each.textContent).join("") !== this.#words.textContent) {
      this.#words.replaceChildren(...words); // a screen reader reads each change aloud
    }
    const size = (change) => Math.abs(stretch(change));
    const changes = (lesson?.changes ?? []).toSorted((a, b) => size(b) - size(a));
    const rest = changes.length - LISTED;
    this.#weights.replaceChildren(...changes.slice(0, LISTED).map(row));
    if (rest > 0) this.#weights.append(element("li", {}, element("small", {}, `and ${rest} more`)));
  }
}

function said({ learned, remarks }, waits) {
  const remark = remarks.at(-1) ?? "";
  if (!learned.length) {
    return [element("p", {}, waits ? WAITING : HOW), element("p", { className: "remark" }, remark)];
  }
  const news = learned.filter((line) => !remark.includes(line));
  const className = news.length < learned.length ? "learned" : "remark";
  return [
    ...news.map((line) => element("p", { className: "learned" }, line)),
    element("p", { className }, remark),
  ];
}

/** Return how far a weight has moved, from −1 to 1, on a scale of factors. */
function stretch({ before, now }) {
  return clamp(Math.log(Math.abs(now / before)) / Math.log(FULL), -1, 1) || 0;
}

function row(change) {
  const { node, kind, source, before, now } = change;
  const bar = element("i");
  bar.style.setProperty("--from", Math.min(stretch(change), 0));
  bar.style.setProperty("--to", Math.max(stretch(change), 0));
  const from = element("small", {}, ` ${kind === "inhibitors" ? "against" : "from"} ${source}`);
  const name = element("bdi", {}, node, from);
  const values = element("span", {}, `${written(before)} → `, element("b", {}, written(now)));
  return element("li", { title: name.textContent }, name, bar, values);
}
