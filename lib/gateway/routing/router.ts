import { Lookalikes } from './lookalikes';
import { methodOverrideIn, overrideMessage } from './method-override';
import type { ForwardedOperation, Operation } from './operation';
import { comparable, normalPath } from './path';
import { PathTree } from './path-tree';
import { multiSegmentName } from './template';

/** `resembles` names the parameters in each segment of the path, where the template does not line up with it. */
export type Route =
  | { found: 'operation'; operation: Operation; template: string; path: string; resembles?: string }
  | { found: 'path'; template: string; allow: string[]; resembles?: string }
  | { found: 'nothing'; template: null; resembles: string; message: string };

/** `search` is the query, with no `?`. */
export type Router = (method: string, sentPath: string, search: string) => Route;

const NO_SUCH_PATH = 'There is no such path.';

const patternOf = (operation: Operation): string =>
  operation.kind === 'forwarded' ? operation.pattern : operation.path;

const asksMore = (one: ForwardedOperation, than: ForwardedOperation): boolean =>
  one.scope !== than.scope || one.cost > than.cost || (one.usage !== null && than.usage === null);

/**
 * What is charged is what runs. So the path is chosen before the method, as an upstream reads `/pet/export` as its
 * literal path whatever the method, and a request that an upstream might read as another operation matches nothing.
 */
export function createRouter(operations: readonly Operation[]): Router {
  const tree = new PathTree<Operation>(comparable);
  for (const operation of operations) tree.add(patternOf(operation).split('/'), operation);
  const forwarded = operations.filter((operation) => operation.kind === 'forwarded');
  const byRoute = new Map(forwarded.map((operation) => [`${operation.method} ${operation.pattern}`, operation]));
  const removed = new Set(forwarded.map((operation) => operation.removed));
  const lookalikes = new Lookalikes(forwarded.map(patternOf), [...removed].flat());

  /** An unknown path is often a known one with a slip, and still holds that one's secrets. */
  function nothing(sentPath: string, message = NO_SUCH_PATH): Route {
    const resembles = tree.parametersAlong(comparable(sentPath).split('/')).join('/');
    return { found: 'nothing', template: null, resembles, message };
  }

  function slashHint(path: string): string | undefined {
    const [other, has] = path.endsWith('/') ? [path.slice(0, -1), 'has no'] : [`${path}/`, 'needs a'];
    const template = tree.find(comparable(other).split('/'))?.[0]?.path;
    const call = template === other ? '' : `: call ${other.slice(0, 1000)}`;
    return template && `${NO_SUCH_PATH} ${template} ${has} trailing slash${call}.`;
  }

  function misreading(operation: Operation, method: string, path: string, search: string): string | undefined {
    if (operation.kind !== 'forwarded') return undefined;
    const rival = lookalikes.rivalOf(operation.pattern, path, (pattern) => {
      const other = byRoute.get(`${operation.method} ${pattern}`);
      return other?.upstream === operation.upstream && asksMore(other, operation);
    });
    if (rival?.removed) return NO_SUCH_PATH;
    if (rival) return `${NO_SUCH_PATH} It could be read as ${rival.pattern} or as ${operation.path}.`;
    const override = methodOverrideIn(search, method);
    return override && overrideMessage(override);
  }

  function route(method: string, sentPath: string, search: string): Route {
    const path = normalPath(sentPath);
    if (path === null) return nothing(sentPath);
    const segments = comparable(path).split('/');
    const found = tree.find(segments);
    if (!found) return nothing(sentPath, slashHint(path));

    const hasEncodedSlash = /%2f/i.test(path);
    const takes = (operation: Operation): boolean =>
      !hasEncodedSlash || (operation.kind === 'forwarded' && operation.allowEncodedSlashes);
    const withMethod = (wanted: string): Operation | undefined => found.findLast((one) => one.method === wanted);
    const operation = withMethod(method) ?? (method === 'HEAD' ? withMethod('GET') : undefined);
    const nearest = operation ?? found.find(takes);
    if (!nearest || !takes(nearest)) return nothing(sentPath);
    const message = misreading(nearest, method, path, search);
    if (message) return nothing(sentPath, message);

    const template = nearest.path;
    const resembles = alignedWith(patternOf(nearest), segments.length);
    if (operation) return { found: 'operation', operation, template, path, resembles };
    const methods = found.filter(takes).flatMap((other) => (other.method === 'GET' ? ['GET', 'HEAD'] : other.method));
    return { found: 'path', template, allow: [...new Set(methods)], resembles };
  }

  /** By method, for the paths that have no parameters. */
  const plain = new Map(operations.map(({ path }) => [path, new Map<string, Route>()]));
  return (method, sentPath, search) => {
    const known = search === '' ? plain.get(sentPath) : undefined;
    if (!known) return route(method, sentPath, search);
    if (!known.has(method)) known.set(method, route(method, sentPath, search));
    return known.get(method) as Route;
  };
}

/** A pattern with its multi-segment parameter once for each segment that it took. */
function alignedWith(pattern: string, length: number): string | undefined {
  if (!multiSegmentName(pattern)) return undefined;
  const segments = pattern.split('/');
  const taken = length - segments.length + 1;
  return segments
    .map((segment) => (multiSegmentName(segment) ? `${segment}/`.repeat(taken).slice(0, -1) : segment))
    .join('/');
}
