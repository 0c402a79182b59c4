import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { scratchFolder } from '@/test/support/stores';
import { askServer, connectToServer } from './ask-server';
import { listenForTasks } from './listener';
import { socketFile } from './protocol';
import { defineTask } from './task';

let interrupted: Promise<unknown>;

defineTask('shout', async (text: string, { progress }) => (progress('working'), text.toUpperCase()));
defineTask('fail', () => Promise.reject(new Error('Row 3 is bad.')));
defineTask('wait', async (_input, { progress, stopping }) => {
  progress('waiting');
  await (interrupted = once(stopping, 'abort'));
  stopping.throwIfAborted();
});

const ask = async (dataDir: string, task: string, input?: unknown) =>
  askServer((await connectToServer(dataDir))!, { task, input });

describe('the control socket', () => {
  const shown = vi.spyOn(console, 'error').mockImplementation(() => undefined);

  it.each([1, 150])('carries progress, results and failures in a folder with a name of %i letters', async (length) => {
    const dataDir = join(scratchFolder(), 'd'.repeat(length));
    mkdirSync(dataDir);
    const stop = await listenForTasks(dataDir);
    expect(statSync(socketFile(dataDir)).mode & 0o777).toBe(0o600);
    expect(await ask(dataDir, 'shout', 'a\nb\u2028')).toBe('A\nB\u2028');
    expect(shown).toHaveBeenCalledWith('working');
    await expect(ask(dataDir, 'fail')).rejects.toThrow('Row 3 is bad.');
    await expect(ask(dataDir, 'unknown')).rejects.toThrow(/another release/);
    await stop();
    expect(await connectToServer(dataDir)).toBeUndefined();
  });

  it('passes over the socket of a killed server, and replaces it', async () => {
    const dataDir = scratchFolder();
    const listenAndDie = `require('net').createServer().listen('control.sock', () => process.kill(process.pid, 9))`;
    spawnSync(process.execPath, ['-e', listenAndDie], { cwd: dataDir });
    expect(existsSync(socketFile(dataDir))).toBe(true);
    expect(await connectToServer(dataDir)).toBeUndefined();
    const stop = await listenForTasks(dataDir);
    expect(await ask(dataDir, 'shout', 'a')).toBe('A');
    await stop();
  });

  it('stops work when its command hangs up, and when the server stops', async () => {
    const dataDir = scratchFolder();
    const stop = await listenForTasks(dataDir);
    const socket = (await connectToServer(dataDir))!;
    socket.write('{"task":"wait"}\n');
    await once(socket, 'data');
    socket.destroy();
    await interrupted;

    const waiting = expect(ask(dataDir, 'wait')).rejects.toThrow('The server is stopping.');
    await vi.waitFor(() => expect(shown).toHaveBeenCalledWith('waiting'), 30_000);
    await stop();
    await waiting;
  });
});
