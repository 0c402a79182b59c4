import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import split from 'split2';
import { describeFailure } from '@/cli/describe-failure';
import { atSocket, socketFile, type TaskMessage, type TaskRequest } from './protocol';
import { tasks } from './task';

/**
 * Does the commands' work while this process holds the embedded store. Only the folder's owner can connect. Returns
 * the function that stops it, which waits for the work in hand.
 */
export async function listenForTasks(dataDir: string): Promise<() => Promise<void>> {
  const working = new Map<AbortController, Promise<unknown>>();
  const server = createServer((socket) => {
    const stop = new AbortController();
    socket.on('close', () => stop.abort(new Error('The command was interrupted.')));
    working.set(
      stop,
      answer(socket, stop.signal).finally(() => working.delete(stop)),
    );
  });
  // This process holds the folder's lock, so a socket that is already there is a killed server's.
  rmSync(socketFile(dataDir), { force: true });
  await once(
    atSocket(dataDir, (path) => server.listen(path)),
    'listening',
  );
  chmodSync(socketFile(dataDir), 0o600);
  return async () => {
    server.close();
    rmSync(socketFile(dataDir), { force: true });
    for (const stop of working.keys()) stop.abort(new Error('The server is stopping.'));
    await Promise.all(working.values());
  };
}

async function answer(socket: Socket, stopping: AbortSignal): Promise<void> {
  const send = (message: TaskMessage): void => void socket.write(`${JSON.stringify(message)}\n`);
  // A command that hangs up is noticed by the socket's closing.
  socket.on('error', () => undefined);
  try {
    const [line] = (await once(socket.pipe(split()), 'data', { signal: stopping })) as [string];
    const { task, input } = JSON.parse(line) as TaskRequest;
    const work = tasks.get(task);
    if (!work) throw new Error(`The running server is another release and has no ${task} command. Restart it.`);
    send({ done: true, result: await work(input as never, { progress: (progress) => send({ progress }), stopping }) });
  } catch (error) {
    send({ error: describeFailure(error) });
  }
  socket.end();
}
