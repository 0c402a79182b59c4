import { connect, createServer, type Socket } from 'node:net';
import { listen } from '../support/ports';

/** A loopback link to PostgreSQL that can lose the reply to a commit, and then stay down. */
export async function faultyLink(port: number) {
  const sockets = new Set<Socket>();
  let down = false;
  let trap: { staysDown: boolean } | null = null;

  const server = createServer((near) => {
    if (down) return void near.destroy();
    const far = connect(port, '127.0.0.1');
    let sprung: typeof trap = null;
    for (const socket of [near, far]) {
      sockets.add(socket);
      socket
        .on('error', () => undefined)
        .on('close', () => [near, far].forEach((end) => (sockets.delete(end), end.destroy())));
    }
    near.on('data', (bytes) => {
      if (trap && bytes.includes('ledger_commit')) [sprung, trap] = [trap, null];
      far.write(bytes);
    });
    far.on('data', (bytes) => {
      if (!sprung) return void near.write(bytes);
      // PostgreSQL is ready for the next query, with no transaction open: the commit has happened.
      if (!bytes.includes('Z\0\0\0\x05I')) return void (bytes.includes('Z\0\0\0\x05T') && near.write(bytes));
      down = sprung.staysDown;
      for (const socket of down ? sockets : [near]) socket.destroy();
    });
  });
  return {
    port: await listen(server),
    loseNextCommitReply: (staysDown: boolean) => void (trap = { staysDown }),
    restore: () => void (down = false),
    close: () => void server.close(),
  };
}
