/** Checking the proofs of RFC 6962. Hashes are in hex. A span is a node's first leaf, and the one after its last. */

import { hashOf } from "../hashes.js";

type Span = [start: number, end: number];

export interface Tree {
  size: number;
  root: string;
}

const nodeHash = (left: string, right: string) => hashOf(`01${left}${right}`);

/** The nodes beside the way from a leaf up to the root. Sizes can pass 32 bits, so it does not shift. */
function siblingsOf(index: number, size: number): Span[] {
  const spans: Span[] = [];
  for (let [start, end] = [0, size]; end - start > 1; ) {
    const middle = start + 2 ** ((end - start - 1).toString(2).length - 1);
    spans.unshift(index < middle ? [middle, end] : [start, middle]);
    [start, end] = index < middle ? [start, middle] : [middle, end];
  }
  return spans;
}

export function isIncluded(entry: string, index: number, tree: Tree, proof: string[]): boolean {
  const spans = siblingsOf(index, tree.size);
  if (index >= tree.size || proof.length !== spans.length) return false;
  return climb(hashOf(`00${entry}`), index, spans, proof).root === tree.root;
}

/** Whether the new tree begins with the old one's leaves. */
export function isConsistent(old: Tree, now: Tree, proof: string[]): boolean {
  if (old.size === 0) return proof.length === 0;
  if (old.size >= now.size) return old.size === now.size && old.root === now.root && proof.length === 0;
  const bits = old.size.toString(2);
  const start = old.size - 2 ** (bits.length - 1 - bits.lastIndexOf("1"));
  const spans = siblingsOf(old.size - 1, now.size).filter(([first]) => first < start || first >= old.size);
  const [node = "", ...above] = start ? proof : [old.root, ...proof];
  if (above.length !== spans.length) return false;
  const { root, upToNode } = climb(node, start, spans, above);
  return root === now.root && upToNode === old.root;
}

/** From the node that starts at `start`: the root, and that of the tree which ends with the node. */
function climb(node: string, start: number, spans: Span[], proof: string[]) {
  let [root, upToNode] = [node, node];
  spans.forEach(([first], step) => {
    const sibling = proof[step] ?? "";
    if (first < start) upToNode = nodeHash(sibling, upToNode);
    root = first < start ? nodeHash(sibling, root) : nodeHash(root, sibling);
  });
  return { root, upToNode };
}
