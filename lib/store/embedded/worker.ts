import { parentPort, workerData } from 'node:worker_threads';
import { openDatabase } from './database';

export type ToWorker = 'reset' | 'close' | { connection: number; bytes: Uint8Array };
export interface FromWorker {
  connection: number;
  bytes: Uint8Array;
}

if (!parentPort) throw new Error('This file runs only as a worker thread.');
const port = parentPort;
const database = await openDatabase(workerData as string);

async function handle(message: ToWorker): Promise<void> {
  if (message === 'reset') {
    if (database.isInTransaction()) await database.exec('ROLLBACK');
    await database.exec('DEALLOCATE ALL');
  } else if (message === 'close') {
    await database.close();
    port.close();
  } else {
    const bytes = await database.execProtocolRaw(message.bytes);
    port.postMessage({ connection: message.connection, bytes: bytes.slice() } satisfies FromWorker);
  }
}

let turn = Promise.resolve();
port.on('message', (message: ToWorker) => void (turn = turn.then(() => handle(message))));
port.postMessage('ready');
