import { createServer, type IncomingMessage, type RequestListener } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import { listen } from './ports';

/** Answers with what it was sent. */
export const echo: RequestListener = (request, response) => {
  buffer(request).then(
    (body) => {
      response.setHeader('content-type', 'application/json');
      response.end(
        JSON.stringify({ method: request.method, url: request.url, headers: request.headers, body: `${body}` }),
      );
    },
    () => response.destroy(),
  );
};

/** A provider's API on loopback for the enclosing `describe`. It echoes, unless a test gives it another `handler`. */
export function useUpstream() {
  const upstream = { url: '', handler: echo, requests: [] as IncomingMessage[] };
  const server = createServer((request, response) => {
    upstream.requests.push(request);
    upstream.handler(request, response);
  });
  beforeAll(async () => void (upstream.url = `http://127.0.0.1:${await listen(server)}`));
  beforeEach(() => void Object.assign(upstream, { handler: echo, requests: [] }));
  afterAll(() => void server.close().closeAllConnections());
  return upstream;
}

/** The text of an OpenAPI file with operations such as `GET /pet/{id}`, each with any further members. */
export function openApiFile(operations: string[] | Record<string, object>) {
  const paths: Record<string, Record<string, object>> = {};
  const entries = Array.isArray(operations) ? operations.map((one) => [one, {}] as const) : Object.entries(operations);
  for (const [route, members] of entries) {
    const [method, path] = route.split(' ') as [string, string];
    (paths[path] ??= {})[method.toLowerCase()] = { responses: { 200: { description: 'Done.' } }, ...members };
  }
  return JSON.stringify({ openapi: '3.1.0', info: { title: 'Test API', version: '1' }, paths });
}
