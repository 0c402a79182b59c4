export const ADMIN_TOKEN = 'admin-token-for-tests-0123456789abcdef';

async function read(response: Response) {
  const text = await response.text();
  const isJson = /json/.test(response.headers.get('content-type') ?? '') && text !== '';
  return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
}

export type Answer = Awaited<ReturnType<typeof read>>;

/** Calls a running instance as its users do. */
export function clientFor(url: () => string) {
  /** A management call. An object is sent as JSON; a string or bytes as they are. */
  async function admin(method: string, path: string, body?: unknown) {
    const raw = body === undefined || typeof body === 'string' || body instanceof Uint8Array;
    const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, ...(raw ? {} : { 'content-type': 'application/json' }) };
    return read(
      await fetch(`${url()}/api/admin${path}`, {
        method,
        headers,
        body: raw ? (body as BodyInit) : JSON.stringify(body),
      }),
    );
  }

  /** The body of a management call that has to succeed. */
  async function must(method: string, path: string, body?: unknown) {
    const answer = await admin(method, path, body);
    if (answer.status >= 300) throw new Error(`${method} ${path} answered ${answer.status}: ${answer.text}`);
    return answer.body;
  }

  async function call(path: string, secret?: string, init: RequestInit & { headers?: Record<string, string> } = {}) {
    const headers = { ...(secret ? { 'x-api-key': secret } : {}), ...init.headers };
    return read(await fetch(url() + path, { redirect: 'manual', ...init, headers }));
  }

  /** A new workspace with one key. `limits` become its overrides. */
  async function customer({ plan, limits, key }: { plan?: string; limits?: object[]; key?: object } = {}) {
    const workspace = await must('POST', '/workspaces', { name: 'Test workspace', plan });
    if (limits) await must('PATCH', `/workspaces/${workspace.id}`, { overrides: limits });
    const made = await must('POST', `/workspaces/${workspace.id}/keys`, { name: 'Test key', ...key });
    return { workspaceId: workspace.id as string, keyId: made.id as string, secret: made.secret as string };
  }

  return { url, admin, must, call, customer };
}

export type Client = ReturnType<typeof clientFor>;
