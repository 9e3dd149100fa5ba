// Why a node wins or loses, in the lines of `heed explain`.

import { byId, element, put } from "../dom.js";

/** Milliseconds between fresh texts: slow enough to read live, and quick under a dragged cursor. */
const [CALM, QUICK] = [1000, 150];

export class WhyView {
  #link;
  #graph;
  #node = null;
  #isHeld = false;
  #isAsking = false;
  /** What the text is about, and when it was asked for. */
  #asked = { node: null, time: null, run: null, when: -Infinity };
  #frame = null;
  #timer = null;

  constructor(link, graph) {
    this.#link = link;
    this.#graph = graph;
    graph.addEventListener("pick", ({ detail }) => this.pick(detail.node));
    byId("why-all").onclick = () => this.pick(null);
    byId("why-hold").onclick = () => this.#hold(!this.#isHeld);
  }

  /** Explain a node, or with null the winners. */
  pick(node) {
    this.#node = this.#graph.selected = node;
    byId("why-all").hidden = node === null;
    byId("why").scrollTop = 0;
    this.#hold(false);
  }

  show(frame) {
    this.#frame = frame;
    this.#refresh();
  }

  #hold(isHeld) {
    this.#isHeld = isHeld;
    byId("why-hold").ariaPressed = String(isHeld);
    this.#refresh();
  }

  async #refresh() {
    if (this.#isAsking || this.#isHeld || !this.#frame) return;
    const [node, { time, run }, { at }] = [this.#node, this.#frame, this.#link];
    if (node === this.#asked.node && run === this.#asked.run) {
      if (time === this.#asked.time) return;
      const isRunning = at === null || byId("play").dataset.playing === "true";
      const wait = this.#asked.when + (isRunning ? CALM : QUICK) - performance.now();
      if (wait > 0) {
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => this.#refresh(), wait);
        return;
      }
      const selection = getSelection(); // someone may be copying a line
      if (!selection.isCollapsed && selection.containsNode(byId("why"), true)) return;
    }
    const isNewlyPicked = node !== this.#asked.node;
    this.#asked = { node, time, run, when: performance.now() };
    this.#isAsking = true;
    const reply = await this.#link
      .ask("explain", { at, node })
      .catch(({ message }) => ({ time, lines: [message] }));
    this.#isAsking = false;
    this.#write(node, reply);
    if (isNewlyPicked) showWhyNot(node);
    this.#refresh();
  }

  #write(node, { time, lines }) {
    put(byId("why-node"), { textContent: node ?? "it does this" });
    put(byId("why-time"), { textContent: `at ${(time ?? this.#frame.time).toFixed(1)} s` });
    const root = byId("why");
    while (root.children.length > lines.length) root.lastChild.remove();
    lines.forEach((line, i) => {
      const paragraph = root.children[i] ?? root.appendChild(element("p"));
      const indent = line.length - line.trimStart().length;
      const className = ["claim", "reason", "sum"][Math.min(Math.ceil(indent / 2), 2)];
      put(paragraph, { textContent: line, className });
    });
  }
}

/** The winner's sums come first, but whoever picks a loser wants to read about that one. */
function showWhyNot(node) {
  const root = byId("why");
  const line = [...root.children].find((each) => each.textContent === `Why not ${node}?`);
  if (line) root.scrollTop = line.offsetTop - root.offsetTop;
}
