// Hook to phone and back on loopback, with a phone that answers at once, beside a hook that needs
// no person. Build first.
import { register } from 'tsx/esm/api';

register();
const { hook, launch, pair } = await import('../test/support/phone.js');
const { Scratch } = await import('../test/support/scratch.js');
const { until } = await import('../test/support/until.cjs');
const { heldCalls } = await import('../src/gate/ask/held.ts');

const RUNS = 21;
const scratch = new Scratch();
const relay = launch(scratch, [
  'relay',
  '--port=0',
  '--data',
  `${scratch.base}/relay`,
  '--format=json',
]);
const { url, token } = await relay.json();
scratch.run(['login', url, `--token=${token}`]);
const phone = await pair(scratch);

async function timed(command, expected) {
  const start = performance.now();
  const { answer } = await hook(scratch, command);
  if (answer !== expected) throw new Error(`${command} got ${answer}`);
  return performance.now() - start;
}

const [bare, asked] = [[], []];
for (let run = 0; run < RUNS; run++) {
  bare.push(await timed('git status', 'none'));
  const answering = phone.next().then((artifact) => phone.answer(artifact, 'approve'));
  asked.push(await timed('git push --force', 'allow'));
  await answering;
  // The courier must not slow the next run.
  await until('the receipt', () => heldCalls(scratch.home).length === 0);
}
relay.child.kill();
const median = (times) => Math.round(times.sort((a, b) => a - b)[RUNS >> 1]);
console.log(
  `bare hook ${median(bare)} ms, through the phone ${median(asked)} ms: ${median(asked) - median(bare)} ms longer (target: under 100)`,
);
