import { spawn } from 'node:child_process';
import { once } from 'node:events';

const SIGNALS = ['SIGINT', 'SIGTERM'];

/** Runs one step of the set-up. Its output is shown only if it fails, and it ends when this process is told to. */
export async function runStep([program, ...args], env = {}) {
  const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));
  const interrupt = () => child.kill();
  for (const signal of SIGNALS) process.on(signal, interrupt);
  const [code] = await once(child, 'close');
  for (const signal of SIGNALS) process.off(signal, interrupt);
  if (child.killed) throw new Error('It was interrupted.');
  if (code !== 0) throw new Error(`\`${[program, ...args].join(' ')}\` failed:\n${output}`);
}
