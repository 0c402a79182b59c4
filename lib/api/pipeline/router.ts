import type { Operation } from '../operation';
import { comparable, normalPath } from './path';

export type Route =
  | { found: 'operation'; operation: Operation; template: string; path: string }
  | { found: 'path'; template: string; allow: string[] }
  | { found: 'nothing'; template: null };

export type Router = (method: string, sentPath: string) => Route;

interface Node {
  literals: Map<string, Node>;
  /** Segments with parameters, as the text around those, the most literal first: `{a}.json` is `['', '.json']`. */
  patterns: { parts: string[]; node: Node }[];
  operations: Map<string, Operation>;
}

const NOTHING: Route = { found: 'nothing', template: null };
const newNode = (): Node => ({ literals: new Map(), patterns: [], operations: new Map() });

/**
 * Matches OpenAPI path templates, literal segments first. General routers decode the whole path and read `:` and `*`
 * as syntax, so what they match is not what would be forwarded.
 */
export function createRouter(operations: readonly Operation[]): Router {
  const root = newNode();
  for (const operation of operations)
    operation.path.split('/').reduce(childFor, root).operations.set(operation.method, operation);

  return (method, sentPath) => {
    const path = normalPath(sentPath);
    if (path === null) return NOTHING;
    const nodes: Node[] = [];
    collect(root, comparable(path).split('/'), 0, nodes);
    const hasEncodedSlash = /%2f/i.test(path);
    const takes = (operation: Operation): boolean =>
      !hasEncodedSlash || (operation.kind === 'forwarded' && operation.allowEncodedSlashes);

    for (const node of nodes) {
      const operation = node.operations.get(method) ?? (method === 'HEAD' ? node.operations.get('GET') : undefined);
      if (operation)
        return takes(operation) ? { found: 'operation', operation, template: operation.path, path } : NOTHING;
    }
    const others = nodes.flatMap((node) => [...node.operations.values()]).filter(takes);
    const methods = others.flatMap((operation) => (operation.method === 'GET' ? ['GET', 'HEAD'] : operation.method));
    return others[0] ? { found: 'path', template: others[0].path, allow: [...new Set(methods)] } : NOTHING;
  };
}

function childFor(parent: Node, segment: string): Node {
  const parts = segment.split(/\{[^{}]*\}/).map(comparable);
  if (parts.length === 1) {
    const literal = comparable(segment);
    const node = parent.literals.get(literal) ?? newNode();
    parent.literals.set(literal, node);
    return node;
  }
  let pattern = parent.patterns.find((known) => known.parts.join('/') === parts.join('/'));
  if (!pattern) {
    parent.patterns.push((pattern = { parts, node: newNode() }));
    parent.patterns.sort((a, b) => b.parts.join('').length - a.parts.join('').length);
  }
  return pattern.node;
}

/** Adds the nodes that the segments from `index` on lead to, best first. */
function collect(node: Node, segments: string[], index: number, found: Node[]): void {
  const segment = segments[index];
  if (segment === undefined) return void found.push(node);
  const literal = node.literals.get(segment);
  if (literal) collect(literal, segments, index + 1, found);
  for (const pattern of node.patterns)
    if (fits(pattern.parts, segment)) collect(pattern.node, segments, index + 1, found);
}

/** Whether the segment is the parts in order, with at least one character between each two. */
function fits(parts: string[], segment: string): boolean {
  const [first = '', last = ''] = [parts[0], parts.at(-1)];
  let end = first.length;
  for (const part of parts.slice(1, -1)) {
    const at = segment.indexOf(part, end + 1);
    if (at < 0) return false;
    end = at + part.length;
  }
  return segment.startsWith(first) && segment.endsWith(last) && end < segment.length - last.length;
}
