import { once } from 'node:events';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { Worker } from 'node:worker_threads';
import pg from 'pg';
import { packageFile } from '@/lib/process/package-root';
import { lockDataDir } from './lock';
import type { FromWorker, ToWorker } from './worker';

/** What `pg` takes for a socket, with PGlite's worker thread at the other end. */
class WorkerSocket extends Duplex {
  constructor(
    private readonly worker: Worker,
    readonly connection: number,
  ) {
    super();
    // PGlite's one session outlives a client, which must inherit neither a transaction nor a prepared statement.
    worker.postMessage('reset' satisfies ToWorker);
  }

  connect(): void {
    process.nextTick(() => this.emit('connect'));
  }

  setNoDelay(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    const bytes = new Uint8Array(Buffer.concat(chunks.map(({ chunk }) => chunk)));
    this.worker.postMessage({ connection: this.connection, bytes } satisfies ToWorker, [bytes.buffer]);
    done();
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }
}

/** A one-connection pool on PGlite. It opens no port and leaves the event loop free. */
export async function openEmbedded(dataDir: string): Promise<{ pool: pg.Pool; close: () => Promise<void> }> {
  const unlock = lockDataDir(dataDir);
  const worker = new Worker(packageFile('dist/store-worker.mjs'), { workerData: join(dataDir, 'store') });
  worker.once('exit', unlock);
  // After this, a crash of the worker is left unhandled: it ends the process, and the next start recovers the store.
  await once(worker, 'message');

  let socket: WorkerSocket | undefined;
  worker.on('message', ({ connection, bytes }: FromWorker) => {
    if (connection === socket?.connection && bytes.length > 0)
      socket.push(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  });
  const pool = new pg.Pool({
    stream: () => (socket = new WorkerSocket(worker, (socket?.connection ?? 0) + 1)),
    max: 1,
    idleTimeoutMillis: 0,
    user: 'postgres',
    database: 'postgres',
    ssl: false,
  });
  const close = async (): Promise<void> => {
    await pool.end();
    worker.postMessage('close' satisfies ToWorker);
    await once(worker, 'exit');
  };
  return { pool, close };
}
