// Working memory as the graph view reads it: a frame's nodes and edges, linked to one another.

import { clamp } from "../numbers.js";

/** The ratio by which a weight must differ from the written one to count as taught. */
const TAUGHT = 1.01;
/** The ratio by which a rival parent must lead to take over a path, so that ties do not flicker. */
const LEAD = 1.05;
/** The least pull of a stimulus or an inhibitor that counts as acting. */
const ACTING = 0.005;

export class Memory {
  /** The edges by which attention flows from the root to the winners. */
  attended = new Set();
  /** The resources of each winning node. */
  held = new Map();

  /** Take a frame's `graph`, in which parents come before their children. */
  constructor({ nodes, edges }) {
    this.nodes = nodes.map((node, index) => ({ ...node, index, above: [], below: [] }));
    this.named = new Map(this.nodes.map((node) => [node.name, node]));
    const repeats = new Map(); // a patrol may call at one place twice
    this.edges = edges.map((about) => {
      const [parent, child] = [this.nodes[about.parent], this.nodes[about.child]];
      const ends = `${parent.name}\n${child.name}`;
      repeats.set(ends, (repeats.get(ends) ?? 0) + 1);
      const edge = { ...about, parent, child, key: `${ends}\n${repeats.get(ends)}` };
      parent.below.push(edge);
      child.above.push(edge);
      return edge;
    });
  }

  /** Take in a frame's numbers. `favoured` holds the keys of the edges attended before it. */
  read({ activations, rates, open, winners, signals }, favoured) {
    this.edges.forEach((edge, i) => (edge.open = Boolean(open[i])));
    this.strongest = 0;
    for (const node of this.nodes) {
      node.activation = activations[node.index] ?? 0;
      node.rate = rates[node.index] ?? 0;
      node.released = node.activation > 0;
      this.strongest = Math.max(this.strongest, node.activation);
    }
    this.signals = signals;
    this.held = new Map();
    for (const [resource, name] of Object.entries(winners)) {
      const node = this.named.get(name);
      if (node) this.held.set(node, [...(this.held.get(node) ?? []), resource]);
    }
    this.attended = new Set([...this.held.keys()].flatMap((node) => pathTo(node, favoured)));
  }

  /** Return the colour of each node on a path of attention, which is that of its winner. */
  hues(colourOf) {
    const hues = new Map();
    for (const winner of this.held.keys()) {
      const reached = new Set([winner]);
      for (const node of reached) {
        if (!hues.has(node)) hues.set(node, colourOf(winner.name));
        for (const edge of node.above) if (this.attended.has(edge)) reached.add(edge.parent);
      }
    }
    return hues;
  }

  /** Return a stimulus's or an inhibitor's weight times its signal. */
  pull({ signal, weight }) {
    return weight * clamp(Number(this.signals[signal]) || 0, 0, 1);
  }

  /** Return the inputs that act on a node or have been taught, the strongest first. */
  acting(node) {
    if (!node.released) return [];
    return node.inputs
      .filter((input) => this.pull(input) >= ACTING || taught(input))
      .sort((a, b) => this.pull(b) - this.pull(a));
  }
}

/** Return the edges from a node up to the root, by the parent that gives it most at each step. */
export function pathTo(node, favoured = new Set()) {
  const flow = ({ open, weight, parent, key }) =>
    open ? weight * parent.activation * (favoured.has(key) ? LEAD : 1) : -1;
  const path = [];
  for (let at = node; at.above.length; at = path.at(-1).parent) {
    path.push(at.above.reduce((best, edge) => (flow(edge) > flow(best) ? edge : best)));
  }
  return path;
}

/** Return 1 if teaching has raised or added a weight, -1 if it has lowered it, and else 0. */
export function taught({ weight, written }) {
  if (weight > (written ?? 0) * TAUGHT) return 1;
  return weight * TAUGHT < written ? -1 : 0;
}
