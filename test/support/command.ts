import { execFile } from 'node:child_process';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';

/** Runs the `tallygate` command with these settings and no others. */
export function tallygate(settings: Record<string, string>, ...args: string[]) {
  const options = { env: { PATH: process.env.PATH, ...settings }, cwd: tmpdir() };
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((done) =>
    execFile(process.execPath, [resolve('dist/test-command.mjs'), ...args], options, (error, stdout, stderr) =>
      done({ code: error ? error.code : 0, stdout, stderr }),
    ),
  );
}
