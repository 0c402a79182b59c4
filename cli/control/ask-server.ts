import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import split from 'split2';
import { atSocket, type TaskMessage, type TaskRequest } from './protocol';

/** A connection to the server that holds this data folder, if one does. A killed server's socket refuses it. */
export async function connectToServer(dataDir: string): Promise<Socket | undefined> {
  try {
    const socket = atSocket(dataDir, (path) => connect(path));
    await once(socket, 'connect');
    return socket;
  } catch (error) {
    if (['ENOENT', 'ECONNREFUSED'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

/** The task's result. Its progress goes to standard error. */
export async function askServer(socket: Socket, request: TaskRequest): Promise<unknown> {
  socket.write(`${JSON.stringify(request)}\n`);
  const messages = socket.pipe(split(JSON.parse));
  socket.on('error', () => messages.end());
  try {
    for await (const message of messages as AsyncIterable<TaskMessage>) {
      if ('error' in message) throw new Error(message.error);
      if ('done' in message) return message.result;
      console.error(message.progress);
    }
    throw new Error('The server stopped before it had finished.');
  } finally {
    socket.destroy();
  }
}
