// Which part of working memory is drawn. A small one is drawn whole. Of a large one, the paths to
// the winners are drawn with the nearest rivals at each step, and the rest stands behind counts.

import { pathTo } from "./graph-memory.js";

/** The most nodes that are drawn without folding. */
export const SMALL = 28;
/** The children of a node on a path that are drawn, beyond which only those on a path are. */
const RIVALS = 5;

export class Folds {
  everything = false;
  /** The names of the nodes that a person has unfolded. */
  opened = new Set();
  /** The keys of the edges that are drawn unasked. They stay until a winner is out of sight. */
  #featured = new Set();

  /** Feature the paths to the winners, and to one more node if there is one. */
  follow(memory, selected) {
    const paths = new Set([...memory.attended, ...(selected ? pathTo(selected) : [])]);
    const parents = new Set([memory.nodes[0], ...[...paths].map((edge) => edge.parent)]);
    const bids = bestBids(memory);
    const edges = [...parents].flatMap((parent) => leading(parent.below, paths, bids));
    this.#featured = new Set(edges.map((edge) => edge.key));
  }

  /**
   * Return {nodes, edges, folds}: what to draw, parents first. A fold is {node, count, steps}: the
   * nodes hidden below a node, which is 0 where a person may fold it again, and how many of its
   * own steps are hidden while others are drawn.
   */
  apply(memory) {
    const whole = this.everything || memory.nodes.length <= SMALL;
    const [seen, edges, folds] = [new Set([memory.nodes[0]]), new Set(), []];
    for (const node of memory.nodes) {
      if (!seen.has(node)) continue;
      for (const edge of node.below) {
        if (!(whole || this.opened.has(node.name) || this.#featured.has(edge.key))) continue;
        edges.add(edge);
        seen.add(edge.child);
      }
    }
    const nodes = memory.nodes.filter((node) => seen.has(node));
    for (const node of whole ? [] : nodes) {
      const hidden = node.below.filter((edge) => !edges.has(edge));
      const count = countUnseen(hidden, seen);
      const steps = hidden.length < node.below.length ? hidden.length : 0;
      if (count || this.opened.has(node.name)) folds.push({ node, count, steps });
      if (!count) hidden.forEach((edge) => edges.add(edge));
    }
    return { nodes, edges, folds };
  }
}

/** Return, by node, the highest activation with which it or a step below it contends. */
function bestBids({ nodes }) {
  const bids = [];
  for (const { index, claims, background, activation, below } of nodes.toReversed()) {
    const own = claims.length && !background ? activation : 0;
    bids[index] = Math.max(own, ...below.map(({ open, child }) => (open ? bids[child.index] : 0)));
  }
  return bids;
}

/** Return the edges on a path, then the best bids, then those that come next in writing. */
function leading(edges, paths, bids) {
  if (edges.length <= RIVALS + 1) return edges;
  const first = edges.findIndex((edge) => paths.has(edge));
  const inTurn = first < 0 ? edges : [...edges.slice(first), ...edges.slice(0, first)];
  const strength = (edge) => (edge.open ? bids[edge.child.index] : 0);
  return inTurn
    .toSorted((a, b) => paths.has(b) - paths.has(a) || strength(b) - strength(a))
    .filter((edge, rank) => rank < RIVALS || paths.has(edge));
}

function countUnseen(edges, seen) {
  const found = new Set();
  const add = ({ child }) => seen.has(child) || found.add(child);
  edges.forEach(add);
  for (const node of found) node.below.forEach(add);
  return found.size;
}
