// Working memory as a live graph. It fires "pick" with {node}, a name, on a click or Enter.

import { blank, button, element, onKeys, redrawing, swatch, theme } from "../dom.js";
import { Camera, LEGIBLE, ease } from "./graph-camera.js";
import { Folds, SMALL } from "./graph-folds.js";
import { layOut } from "./graph-layout.js";
import { Memory } from "./graph-memory.js";
import { paintOverview } from "./graph-overview.js";
import { Painter } from "./graph-paint.js";
import { Targets } from "./graph-targets.js";
import { details, resources } from "./graph-words.js";

/** The time constants, in ms, with which boxes glide and weights count to their new values. */
const [GLIDE, COUNT] = [110, 220];
const ZOOM = 1.4;
const LEGEND = [
  ["attended", "attention"],
  ["open", "open"],
  ["shut", "shut"],
  ["taught", "taught"],
  ["stimulus", "stimulus"],
  ["inhibitor", "inhibitor"],
];

export class GraphView extends EventTarget {
  #link;
  #graph = null;
  #memory = null;
  #layout = null;
  #selected = null;
  /** The name of the node that a person last unfolded, which is then kept in view. */
  #anchor = null;
  /** The button whose node the tip describes. */
  #pointed = null;
  #size = [0, 0];
  #drawnAt = 0;
  #folds = new Folds();
  #painter = new Painter();
  #targets = new Targets();
  #canvas = element("canvas", { ariaHidden: "true" });
  #tip = element("div", { className: "tip", role: "tooltip", hidden: true });
  #holders = element("ul", { className: "holders", ariaLabel: "Who holds each resource" });
  #empty = element("small", { className: "empty" }, "No decision is known at this time.");
  #unfold = element("button", { type: "button", hidden: true, onclick: () => this.#toggleAll() });
  #stillness = matchMedia("(prefers-reduced-motion: reduce)");
  #camera;
  #redraw;

  constructor(root, link) {
    super();
    this.#link = link;
    const stage = element(
      "div",
      { className: "stage", role: "group", ariaLabel: "Nodes. The arrow keys move among them." },
      this.#canvas,
      this.#targets.layer,
      this.#tip,
      this.#empty,
    );
    const tools = element(
      "div",
      { className: "tools" },
      this.#unfold,
      button("−", "Zoom the graph out (−)", () => this.#camera.zoom(1 / ZOOM)),
      button("+", "Zoom the graph in (+)", () => this.#camera.zoom(ZOOM)),
      button("Fit", "Fit the graph (0)", () => this.#camera.fit({ whole: true })),
    );
    const legend = LEGEND.map(([className, text]) => element("li", { className }, text));
    root.classList.add("graph");
    root.append(
      element("div", { className: "head" }, this.#holders, tools),
      stage,
      element("ul", { className: "key", ariaHidden: "true" }, ...legend),
    );
    new ResizeObserver(() => (this.#size = [stage.clientWidth, stage.clientHeight])).observe(stage);
    this.#redraw = redrawing(stage, () => this.#draw());
    this.#camera = new Camera(stage, this.#redraw);
    link.history.addEventListener("change", this.#redraw);
    this.#listen(stage);
  }

  get selected() {
    return this.#selected;
  }

  set selected(name) {
    this.#selected = name;
    const node = this.#memory?.named.get(name);
    if (node && !this.#layout.cards.has(node)) this.#arrange({ follow: true });
    this.#redraw();
  }

  show(frame) {
    const before = this.#memory;
    if (!frame.graph?.nodes.length) {
      this.#graph = this.#memory = this.#layout = null;
      return this.#redraw();
    }
    if (frame.graph !== this.#graph) this.#memory = new Memory(frame.graph);
    this.#graph = frame.graph;
    const memory = this.#memory;
    memory.read(frame, new Set([...(before?.attended ?? [])].map((edge) => edge.key)));
    const drawn = this.#layout?.drawn;
    const follow = !drawn || [...memory.attended].some((edge) => !drawn.has(edge.key));
    if (follow) this.#arrange({ follow });
    else if (memory !== before) this.#arrange({ follow: !sameNodes(memory, before) });
    this.#redraw();
  }

  /** Lay the graph out again. Each box sets off from where it was, or from where its parent is. */
  #arrange({ follow }) {
    const memory = this.#memory;
    if (follow) this.#folds.follow(memory, memory.named.get(this.#selected));
    const shown = this.#folds.apply(memory);
    const layout = layOut(shown, (node) => this.#painter.widthOf(node));
    const were = new Map(this.#layout?.boxes.map((box) => [box.key, box.now]));
    for (const box of layout.boxes) {
      const { x, y } = (were.size && box.from?.now) || box;
      box.now = were.get(box.key) ?? { x, y };
    }
    for (const { edge, label } of layout.routes) label.now.weight ??= edge.weight;
    this.#layout = { ...layout, drawn: new Set([...shown.edges].map((edge) => edge.key)) };
    this.#targets.place(layout);
    const offer = this.#folds.everything ? "Fold" : `Unfold all ${memory.nodes.length}`;
    this.#unfold.textContent = offer;
    this.#redraw();
  }

  #toggleAll() {
    this.#folds.everything = !this.#folds.everything;
    this.#folds.opened.clear();
    this.#anchor = null;
    this.#camera.fit({ whole: false });
    this.#arrange({ follow: true });
  }

  #toggle({ name }) {
    const opens = !this.#folds.opened.delete(name);
    if (opens) this.#folds.opened.add(name);
    this.#anchor = opens ? name : null;
    this.#camera.fit({ whole: false });
    this.#arrange({ follow: false });
  }

  #draw() {
    const [[width, height], layout, memory] = [this.#size, this.#layout, this.#memory];
    if (!width || !height) return;
    const [colours, context] = [theme(this.#canvas), blank(this.#canvas, width, height)];
    this.#targets.layer.hidden = this.#holders.hidden = !layout;
    this.#unfold.hidden = !layout || memory.nodes.length <= SMALL;
    this.#tip.hidden ||= !layout;
    this.#empty.hidden = Boolean(layout);
    if (!layout) return;
    if (this.#advance()) this.#redraw();
    const [{ x, y, scale }, { breadth }] = [this.#camera.now, this.#camera];
    const matrix = [breadth, 0, 0, scale, width / 2 - x * breadth, height / 2 - y * scale];
    context.transform(...matrix);
    this.#targets.layer.style.transform = `matrix(${matrix})`;
    const pointed = this.#pointed?.isConnected ? this.#targets.boxOf(this.#pointed) : null;
    const colourOf = (name) => this.#link.history.nodeColour(name);
    const scene = {
      layout,
      memory,
      colourOf,
      hues: memory.hues(colourOf),
      selected: this.#selected,
      pointed: pointed?.node,
      view: { top: y - height / 2 / scale, bottom: y + height / 2 / scale, scale },
    };
    if (scale < LEGIBLE) paintOverview(context, colours, scene);
    else this.#painter.paint(context, colours, scene);
    this.#targets.name(layout, memory, this.#selected);
    this.#listHolders();
    this.#tip.hidden = !pointed?.node;
    if (this.#tip.hidden) return;
    this.#tip.classList.toggle("high", pointed.y > y);
    this.#tip.replaceChildren(...details(pointed.node, memory));
  }

  /** Move boxes, weights and the camera towards their goals, and return whether any is short. */
  #advance() {
    const [layout, memory, time] = [this.#layout, this.#memory, performance.now()];
    const passed = this.#stillness.matches ? Infinity : Math.min(time - this.#drawnAt, GLIDE);
    const [glide, count] = [GLIDE, COUNT].map((constant) => 1 - Math.exp(-passed / constant));
    this.#drawnAt = time;
    const heeded = [memory.named.get(this.#anchor), ...memory.held.keys(), memory.nodes[0]];
    const centre = heeded.map((node) => layout.cards.get(node)).find(Boolean);
    let moving = this.#camera.advance(layout, centre, this.#size, glide);
    for (const { now, x, y } of layout.boxes) {
      Object.assign(now, { x: ease(now.x, x, glide, 0.3), y: ease(now.y, y, glide, 0.3) });
      moving ||= now.x !== x || now.y !== y;
    }
    for (const { edge, label } of layout.routes) {
      label.now.weight = ease(label.now.weight, edge.weight, count, 0.002 * edge.weight + 1e-4);
      moving ||= label.now.weight !== edge.weight;
    }
    return moving;
  }

  #listHolders() {
    const entries = [...this.#memory.held].map(([{ name }, held]) => [
      resources(held),
      name,
      this.#link.history.nodeColour(name),
    ]);
    const summary = JSON.stringify(entries);
    if (this.#holders.dataset.summary === summary) return;
    this.#holders.dataset.summary = summary;
    const entry = ([held, name, colour]) =>
      element(
        "li",
        { title: `${name} holds ${held}` },
        element("small", {}, held),
        swatch(colour),
        element("bdi", {}, name),
      );
    const nobody = element("li", {}, element("small", {}, "Nothing is held"));
    this.#holders.replaceChildren(...(entries.length ? entries.map(entry) : [nobody]));
  }

  #listen(stage) {
    const point = (target) => {
      this.#pointed = this.#targets.boxOf(target) ? target : null;
      this.#redraw();
    };
    stage.addEventListener("pointerover", (event) => point(event.target));
    // A finger leaves as it lifts, and the tip should outlast that.
    stage.addEventListener("pointerleave", (event) => event.pointerType === "touch" || point(null));
    stage.addEventListener("focusout", ({ target }) => target === this.#pointed && point(null));
    stage.addEventListener("focusin", ({ target }) => {
      if (!target.matches(":focus-visible")) return;
      point(target);
      this.#camera.reveal(this.#targets.boxOf(target));
    });
    stage.addEventListener("click", (event) => {
      const box = this.#targets.boxOf(event.target);
      if (!box || (event.detail && this.#camera.dragged)) return;
      if (box.fold) return this.#toggle(box.fold.node);
      this.selected = box.node.name;
      this.dispatchEvent(new CustomEvent("pick", { detail: { node: box.node.name } }));
    });
    const alone = (action) => (event) => {
      event.stopPropagation(); // elsewhere on the page these keys steer and seek
      action();
    };
    onKeys(stage, {
      ArrowLeft: alone(() => this.#targets.move(-1, 0)),
      ArrowRight: alone(() => this.#targets.move(1, 0)),
      ArrowUp: alone(() => this.#targets.move(0, -1)),
      ArrowDown: alone(() => this.#targets.move(0, 1)),
      PageUp: alone(() => this.#camera.pan(0, -this.#size[1] / 2)),
      PageDown: alone(() => this.#camera.pan(0, this.#size[1] / 2)),
      "+": alone(() => this.#camera.zoom(ZOOM)),
      "=": alone(() => this.#camera.zoom(ZOOM)),
      "-": alone(() => this.#camera.zoom(1 / ZOOM)),
      0: alone(() => this.#camera.fit({ whole: true })),
    });
  }
}

function sameNodes(a, b) {
  return a.nodes.length === b.nodes.length && a.nodes.every(({ name }) => b.named.has(name));
}
