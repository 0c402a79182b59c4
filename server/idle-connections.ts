import type { Server } from 'node:http';
import type { Socket } from 'node:net';

const SWEEPS = 10;

/** Closes connections that stay idle. Node's `keepAliveTimeout` sets a timer for each request, which is far slower. */
export class IdleConnections {
  private sweeps = 0;
  /** The sweep after which each fell idle, or Infinity while it has a response under way. */
  private readonly idleSince = new Map<Socket, number>();

  /** Each is closed after `keepMs`, or up to a tenth later. */
  constructor(server: Server, keepMs: number) {
    server.keepAliveTimeout = 0;
    const timer = setInterval(() => this.sweep(), keepMs / SWEEPS).unref();
    server.on('close', () => clearInterval(timer));
    server.on('connection', (socket) => socket.on('close', () => this.idleSince.delete(socket)));
  }

  note(socket: Socket, state: 'busy' | 'idle'): void {
    if (!socket.destroyed) this.idleSince.set(socket, state === 'idle' ? this.sweeps : Infinity);
  }

  private sweep(): void {
    this.sweeps++;
    for (const [socket, since] of this.idleSince) if (this.sweeps - since > SWEEPS) socket.destroy();
  }
}
