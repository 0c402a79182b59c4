import { join } from 'node:path';

/** A command sends one line of JSON, and the server answers with lines of progress and then one outcome. */
export interface TaskRequest {
  task: string;
  input: unknown;
}

export type TaskMessage = { progress: string } | { error: string } | { done: true; result: unknown };

const SOCKET = 'control.sock';

/** The least room that a system gives a socket's path. Node cuts a longer one without a word. */
const MAX_PATH_BYTES = 103;

export const socketFile = (dataDir: string): string => join(dataDir, SOCKET);

/** Calls `open`, which must bind or connect at once, with a path to the control socket that is short enough. */
export function atSocket<T>(dataDir: string, open: (path: string) => T): T {
  if (Buffer.byteLength(socketFile(dataDir)) <= MAX_PATH_BYTES) return open(socketFile(dataDir));
  const workingFolder = process.cwd();
  process.chdir(dataDir);
  try {
    return open(SOCKET);
  } finally {
    process.chdir(workingFolder);
  }
}
