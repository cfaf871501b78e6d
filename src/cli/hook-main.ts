// The entry of `grantwatch hook`, which runs before every tool call. It avoids streams, which cost more to load than the rest of it.
import { readSync, writeSync } from 'node:fs';
import { GATED_AGENTS, type GatedAgent } from '../core/own-hook.ts';
import { answerEvent } from '../gate/hook.ts';
import { codeOf } from '../workspace/errors.ts';
import { programFolder } from './program-folder.ts';

const MAX_EVENT_BYTES = 64 << 20;
const PATIENCE_MS = 10_000;

/** A pipe that is not ready throws in place of waiting. */
function patiently(work: () => number): number {
  for (const deadline = Date.now() + PATIENCE_MS; ; Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2)) {
    try {
      return work();
    } catch (error) {
      if (codeOf(error) === 'EOF') return 0;
      if (codeOf(error) !== 'EAGAIN' || Date.now() > deadline) throw error;
    }
  }
}

function readEvent(): string {
  const chunks: Buffer[] = [];
  for (let total = 0; total <= MAX_EVENT_BYTES; ) {
    const chunk = Buffer.allocUnsafe(1 << 16);
    const length = patiently(() => readSync(0, chunk));
    if (length === 0) return Buffer.concat(chunks).toString('utf8').replace(/^\uFEFF/, '');
    chunks.push(chunk.subarray(0, length));
    total += length;
  }
  throw new Error('the event is larger than 64 MB');
}

const agent = process.argv[3] as GatedAgent;
// Until there is an answer, it is no.
process.exitCode = 2;
if (!GATED_AGENTS.includes(agent) || process.argv.length > 4) writeSync(2, `Usage: grantwatch hook ${GATED_AGENTS.join('|')}\n`);
else {
  void answerEvent(agent, readEvent, programFolder()).then(({ code, stdout, stderr }) => {
    if (stdout) patiently(() => writeSync(1, `${stdout}\n`));
    if (stderr) patiently(() => writeSync(2, `${stderr}\n`));
    process.exit(code);
  });
}
