import { randomUUID } from 'node:crypto';
import { type Post, posterTo } from './post.js';

type Verb = 'open' | 'close';

/** The server's answer to one call, or why there is none. `retryable` is false where asking again would not help. */
export type Answer<Body> = { body: Body; error?: undefined } | { error: Error; retryable: boolean };

interface Waiting {
  verb: Verb;
  input: object;
  done(answer: Answer<never>): void;
}

interface Problem {
  status?: number;
  detail?: string;
  error?: unknown;
}

const BATCH = { small: 32, most: 200 };
/** While these are under way, further calls gather, and go together in the next. */
const MAX_UNDER_WAY = 2;
const MAX_WAITING = 20_000;
const LOST = { kept: 1000, atOnce: 20, retryMs: 2000 };

function refusal({ status = 500, detail }: Problem): Answer<never> {
  return { error: new Error(`Tallygate responded with ${status}: ${detail ?? 'no detail'}`), retryable: status >= 500 };
}

/** A handler that throws takes no other request with it. */
function tell({ done }: Waiting, answer: Answer<never>): void {
  try {
    done(answer);
  } catch (error) {
    queueMicrotask(() => {
      throw error;
    });
  }
}

/** The way to one Tallygate server. A lone call goes at once, and calls that have to wait share one request. */
export class Connection {
  /** Not a Set, whose outgrown tables would keep ended requests alive until the next full collection. */
  private waiting: Waiting[] = [];
  /** Batches that may have opened requests which we never heard of. The server is told, and closes those for free. */
  private readonly lost = new Set<string>();
  private underWay = 0;
  private callsUnderWay = 0;
  private scheduled = false;

  private readonly postBatch: Post;

  constructor(
    private readonly url: string,
    token: string,
  ) {
    this.postBatch = posterTo(`${url}/api/meter/batch`, token);
  }

  /** Gives what withdraws the call, if it has not been sent by then. */
  call<Body>(verb: Verb, input: object, done: (answer: Answer<Body>) => void): () => void {
    const waiting: Waiting = { verb, input, done };
    if (this.waiting.length >= MAX_WAITING)
      done({ error: new Error('Too many calls wait for Tallygate.'), retryable: false });
    else this.waiting.push(waiting);
    this.schedule();
    return () => {
      const place = this.waiting.indexOf(waiting);
      if (place >= 0) this.waiting.splice(place, 1);
    };
  }

  private schedule(): void {
    if (this.scheduled || this.underWay >= MAX_UNDER_WAY || this.waiting.length === 0) return;
    this.scheduled = true;
    setImmediate(() => {
      this.scheduled = false;
      void this.send();
    });
  }

  private async send(): Promise<void> {
    const calls: Record<Verb, Waiting[]> = { open: [], close: [] };
    // Were all calls in one batch, the app and Tallygate would take turns. With half, both work at once.
    const half = (this.waiting.length + this.callsUnderWay) >> 1;
    const size = Math.min(this.waiting.length, BATCH.most, Math.max(BATCH.small, half));
    for (const one of this.waiting.splice(0, size)) calls[one.verb].push(one);
    this.underWay++;
    this.callsUnderWay += size;
    this.schedule();
    const answerTo = await this.post(calls);
    this.underWay--;
    this.callsUnderWay -= size;
    for (const verb of ['close', 'open'] as const)
      calls[verb].forEach((one, index) => tell(one, answerTo(verb, index)));
    this.schedule();
  }

  private noteLost(id: string): void {
    if (this.lost.size === 0) this.tellOfLostSoon();
    if (this.lost.size < LOST.kept) this.lost.add(id);
  }

  /** With no other call to carry them, they go by themselves. */
  private tellOfLostSoon(): void {
    setTimeout(async () => {
      if (this.lost.size > 0) await this.post({ open: [], close: [] });
      if (this.lost.size > 0) this.tellOfLostSoon();
    }, LOST.retryMs).unref();
  }

  private async post({ open, close }: Record<Verb, Waiting[]>): Promise<(verb: Verb, index: number) => Answer<never>> {
    const [id, lost] = [randomUUID(), [...this.lost].slice(0, LOST.atOnce)];
    try {
      const inputsOf = (calls: Waiting[]): object[] => calls.map(({ input }) => input);
      const { status, text } = await this.postBatch(
        JSON.stringify({ id, lost, open: inputsOf(open), close: inputsOf(close) }),
      );
      const body = JSON.parse(text) as Problem & Record<Verb, Problem[]>;
      if (status > 500 && open.length > 0) this.noteLost(id);
      if (status !== 200 || !body.open) return () => refusal({ status, detail: body.detail });
      for (const told of lost) this.lost.delete(told);
      return (verb, index) => {
        const answer = body[verb][index] as Problem;
        return answer.error ? refusal(answer) : { body: answer as never };
      };
    } catch (cause) {
      const neverSent = (cause as NodeJS.ErrnoException).code === 'ECONNREFUSED';
      if (open.length > 0 && !neverSent) this.noteLost(id);
      return () => ({ error: new Error(`Tallygate cannot be reached at ${this.url}.`, { cause }), retryable: true });
    }
  }
}

const connections = new Map<string, Connection>();

/** All routes that use one server share a connection, and so their batches. */
export function connectionTo(url: string, token: string): Connection {
  const base = url.replace(/\/+$/, '');
  const connection = connections.get(`${base} ${token}`) ?? new Connection(base, token);
  connections.set(`${base} ${token}`, connection);
  return connection;
}
