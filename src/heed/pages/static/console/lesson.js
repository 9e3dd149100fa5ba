// The lesson: the weights that it moves, what that means in words, and keeping or undoing it.

import { element } from "../dom.js";
import { clamp, written } from "../numbers.js";

const HOW = "When it does the wrong thing, steer it the right way for a few seconds, then let go.";
/** How many of the weights that moved most are listed. */
const LISTED = 4;
/** The factor, up or down, at which a bar is full. */
const FULL = 4;

export class LessonView {
  #link;
  #graph;
  #shown = null;
  #words = element("div", { className: "words", role: "status" });
  #weights = element("ul", { className: "weights", ariaLabel: "The weights that moved" });
  #buttons;

  constructor(root, link, graph) {
    [this.#link, this.#graph] = [link, graph];
    const offer = (order, text, title, fields = () => ({})) => {
      const onclick = () => link.order(order, fields());
      return [order, element("button", { type: "button", title, onclick }, text)];
    };
    this.#buttons = Object.fromEntries([
      offer("keep", "Keep", "End this lesson, and keep it"),
      offer("undo", "Undo", "Take back what was last taught"),
      offer("restart", "Run again", "Start the simulation again, with what it has learned"),
      offer("prefer", "", "Teach that this should win now", () => ({ node: graph.selected })),
    ]);
    root.classList.add("lesson");
    const tools = element("div", { className: "tools" }, ...Object.values(this.#buttons));
    root.append(element("div", { className: "told" }, this.#words, this.#weights), tools);
  }

  show({ lesson, live }) {
    const node = this.#graph.selected;
    const shown = JSON.stringify([lesson, live, node]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const { keep, undo, prefer } = this.#buttons;
    for (const [order, made] of Object.entries(this.#buttons)) made.hidden = !this.#link.can(order);
    keep.disabled = undo.disabled = !lesson?.can_undo;
    prefer.hidden ||= !node || !live;
    prefer.replaceChildren(element("bdi", {}, `Prefer ${node}`));
    const words = lesson ? said(lesson) : [element("small", {}, "Teaching is off.")];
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

function said({ learned, remarks }) {
  if (!learned.length && !remarks.length) {
    return [element("b", {}, "Teach it"), element("p", { className: "remark" }, HOW)];
  }
  const remark = remarks.at(-1) ?? "";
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
