import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Fixtures } from './fixtures';
import { pathOf } from './source';

const { encodeReply } = createRequire(import.meta.url)('next/dist/compiled/react-server-dom-webpack/client.node') as {
  encodeReply(values: unknown[]): Promise<string | FormData>;
};

interface BuiltAction {
  filename: string;
  exportedName: string;
  /** By the pages that hold it. */
  workers: Record<string, unknown>;
}

export interface Sender {
  url: string;
  headers: Record<string, string>;
  fixtures: Fixtures;
}

function fixture({ fixtures }: Sender, name: string) {
  if (!(name in fixtures)) throw new Error(`There is no fixture named ${name}.`);
  return fixtures[name as keyof Fixtures];
}

async function send(sender: Sender, method: string, path: string, init: RequestInit = {}) {
  const filled = path.replace(/\[(\w+)\]/g, (_, name) => String(fixture(sender, name)));
  const headers = { origin: sender.url, ...sender.headers, ...init.headers };
  const response = await fetch(sender.url + filled, { ...init, method, headers, redirect: 'manual' });
  const session = response.headers.getSetCookie().find((cookie) => /session_token=[^;]/.test(cookie));
  if (session) sender.headers.cookie = session.split(';')[0]!;
  const location = response.headers.get('x-action-redirect') ?? response.headers.get('location') ?? '';
  return { status: response.status, location, text: await response.text() };
}

export type Answer = Awaited<ReturnType<typeof send>>;

export const sendPage = (sender: Sender, path: string) => send(sender, 'GET', path);

export function sendHandler(sender: Sender, target: string) {
  const [method, path] = target.split(' ') as [string, string];
  return send(sender, method, path, { body: method === 'POST' ? new FormData() : undefined });
}

export function sendManagementCall(sender: Sender, target: string) {
  const [method, path] = target.split(' ') as [string, string];
  const body = method === 'GET' ? undefined : '{}';
  return send(sender, method, `/api/admin${path}`, { body, headers: { 'content-type': 'application/json' } });
}

/** Posts it as a browser does, to a page that holds it, under the id that the build gave it. */
export async function sendAction(sender: Sender, target: string) {
  const [, folder, name, list] = /^(\S+) (\w+)\((.*)\)$/.exec(target)!;
  const { node } = JSON.parse(readFileSync('.next/server/server-reference-manifest.json', 'utf8'));
  const built = Object.entries<BuiltAction>(node).find(
    ([, { filename, exportedName }]) => exportedName === name && pathOf(filename) === folder,
  );
  if (!built) throw new Error(`The build has no action for ${target}.`);
  const [id, { workers }] = built;
  const page = pathOf(Object.keys(workers).sort((a, b) => a.length - b.length)[0]!).replace(/\[\w+\]/g, '[workspace]');
  const body = await encodeReply(list!.match(/\w+/g)?.map((argument) => fixture(sender, argument)) ?? []);
  return send(sender, 'POST', page, { body, headers: { 'next-action': id } });
}
