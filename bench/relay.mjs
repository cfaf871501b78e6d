// One relay on SQLite holds 5,000 waiting requests, each with an open long poll. Then each is read
// from an inbox and answered.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { Agent, get } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { ask, pair, startRelay } from '../test/relay/support.js';

const [USERS, PHONES_EACH, REQUESTS_EACH, BOX_BYTES, TARGET_MB] = [10, 5, 100, 2048, 300];
const TOTAL = USERS * PHONES_EACH * REQUESTS_EACH;

const relay = await startRelay();
const agent = new Agent({ keepAlive: true });
const residentMb = () =>
  Math.round(
    (Number(execFileSync('ps', ['-o', 'rss=', '-p', String(relay.child.pid)])) * 1024) / 1e6,
  );
const idle = residentMb();
let open = 0;

async function answerTo(token, path) {
  for (;;) {
    open++;
    const response = await new Promise((resolve, reject) =>
      get(
        `${relay.url}${path}/answer?wait=25`,
        { agent, headers: { Authorization: `Bearer ${token}` } },
        resolve,
      ).on('error', reject),
    ).finally(() => open--);
    const body = await text(response);
    if (response.statusCode !== 204) return JSON.parse(body).box;
  }
}

const tokens = Array.from({ length: USERS }, () => relay.addUser().token);
const answerFor = (box) => box.slice(0, 600);
const arrivals = [];
const phones = await Promise.all(
  tokens
    .flatMap((token) => Array(PHONES_EACH).fill(token))
    .map(async (token) => {
      const phone = await pair(relay, relay.as(token));
      for (let count = 0; count < REQUESTS_EACH; count++) {
        const box = randomBytes(BOX_BYTES * 0.75).toString('base64url');
        const { path } = await ask(relay.as(token), [phone], { box, seconds: 180 });
        arrivals.push(
          answerTo(token, path).then(
            (answer) => answer === answerFor(box),
            () => false,
          ),
        );
      }
      return phone;
    }),
);

await sleep(1000);
const holding = { polls: open, mb: residentMb() };
await Promise.all(
  phones.map(async (phone) => {
    for (const { id, box } of (await phone.inbox()).requests) {
      await phone.answer(id, answerFor(box));
    }
  }),
);
const lost = TOTAL - (await Promise.all(arrivals)).filter(Boolean).length;
const after = residentMb();
await relay.stop();

console.log(
  `idle: ${idle} MB\nholding ${TOTAL} requests with ${holding.polls} open polls: ${holding.mb} MB\nafter all were answered: ${after} MB\nlost: ${lost}`,
);
process.exit(lost === 0 && Math.max(holding.mb, after) < TARGET_MB ? 0 : 1);
