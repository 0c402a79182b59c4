import { buildConnector, Client, type Dispatcher } from 'undici';
import { passOverContinues } from './unasked-continue';

interface Connection {
  client: Client;
  busy: boolean;
}

/** Keeps its idle connections on a stack. undici's own pool walks past every busy one, of which streams hold thousands. */
class Pool {
  private readonly idle: Connection[] = [];

  constructor(
    private readonly origin: string,
    private readonly options: Client.Options,
  ) {}

  dispatch(request: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): void {
    const connection = this.idle.pop() ?? this.add();
    connection.busy = !connection.client.dispatch(request, handler);
    if (!connection.busy) this.idle.push(connection);
  }

  private add(): Connection {
    const connection = { client: new Client(this.origin, this.options), busy: false };
    connection.client.on('drain', () => {
      if (connection.busy) this.idle.push(connection);
      connection.busy = false;
    });
    return connection;
  }
}

export interface Connections {
  keptAlive: Pool;
  /** A new connection for each call, for those that must not meet one that the upstream has given up. */
  fresh: Pool;
}

const byOrigin = new Map<string, Connections>();
const onUsedConnection = new WeakSet<Error>();
const LOST = new Set<unknown>(['UND_ERR_SOCKET', 'ECONNRESET', 'EPIPE']);

/** Whether the upstream closed a connection that had served before, as it may do to an idle one at any moment. */
export function isStaleConnection(error: Error): boolean {
  return onUsedConnection.has(error) && LOST.has((error as NodeJS.ErrnoException).code);
}

function open(origin: string): Connections {
  const connector = buildConnector({ timeout: 10_000 });
  const connect: buildConnector.connector = (address, done) =>
    connector(address, (...result) => {
      const [, socket] = result;
      socket?.on('error', (error) => socket.bytesRead > 0 && onUsedConnection.add(error));
      if (socket) passOverContinues(socket);
      done(...result);
    });
  // An exchange times its own first byte, and after that a stream may stay quiet for as long as it likes.
  const options = { connect, headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: 64 * 1024 };
  return { keptAlive: new Pool(origin, options), fresh: new Pool(origin, { ...options, pipelining: 0 }) };
}

export function connectionsTo(origin: string): Connections {
  const connections = byOrigin.get(origin) ?? open(origin);
  byOrigin.set(origin, connections);
  return connections;
}

/** Forgets the pools of all other origins. Calls that hold one still finish, and idle sockets close by themselves. */
export function keepConnections(origins: Set<string>): void {
  for (const origin of byOrigin.keys()) if (!origins.has(origin)) byOrigin.delete(origin);
}
