import { once } from 'node:events';
import { createServer, type Server, ServerResponse } from 'node:http';
import { Server as NetServer, type Socket } from 'node:net';
import { IdleConnections } from './idle-connections';

/** Within the 30 seconds that process managers commonly allow, and long enough for nearly any request. */
const DRAIN_MS = 20_000;
/** A busy client sends its next request within this time, and is then told to close, where it would have been reset. */
const IDLE_MS = 200;

interface Drainable {
  server: Server;
  /** Takes no more connections, lets the requests in flight finish, and cuts off those that outlast the limit. */
  drain(beforeCutting: () => void): Promise<void>;
}

export function drainableServer(keepAliveMs: number, limitMs = DRAIN_MS): Drainable {
  let draining = false;
  class Response extends ServerResponse {
    /** What Node says in the Keep-Alive header. */
    declare _keepAliveTimeout: number;
    override writeHead(...head: unknown[]): this {
      if (draining) this.shouldKeepAlive = false;
      this._keepAliveTimeout = keepAliveMs;
      return super.writeHead(...(head as Parameters<ServerResponse['writeHead']>));
    }
    override assignSocket(socket: Socket): void {
      connections.note(socket, 'busy');
      super.assignSocket(socket);
    }
    override detachSocket(socket: Socket): void {
      connections.note(socket, 'idle');
      super.detachSocket(socket);
    }
  }
  const server = createServer({ ServerResponse: Response as typeof ServerResponse });
  const connections = new IdleConnections(server, keepAliveMs);

  async function drain(beforeCutting: () => void): Promise<void> {
    draining = true;
    const idle = setInterval(() => server.closeIdleConnections(), IDLE_MS);
    const limit = setTimeout(() => {
      beforeCutting();
      server.closeAllConnections();
    }, limitMs);
    // The HTTP server's own `close` would drop the idle connections at once.
    await once(NetServer.prototype.close.call(server), 'close');
    server.close();
    clearInterval(idle);
    clearTimeout(limit);
  }
  return { server, drain };
}
