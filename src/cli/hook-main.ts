// The entry of `grantwatch hook`, which runs before every tool call.
import type { GatedAgent } from '../core/agents/own-hook.ts';
import { answerEvent } from '../gate/hook.ts';
import { readSome, writeWhole } from './descriptors.ts';
import { programFolder } from './program-folder.ts';

const MAX_EVENT_BYTES = 64 << 20;
const PATIENCE_MS = 10_000;

function readEvent(): string {
  const chunks: Buffer[] = [];
  for (let total = 0; total <= MAX_EVENT_BYTES;) {
    const chunk = Buffer.allocUnsafe(1 << 16);
    const length = readSome(chunk, PATIENCE_MS);
    if (length === 0) {
      return Buffer.concat(chunks)
        .toString('utf8')
        .replace(/^\uFEFF/, '');
    }
    chunks.push(chunk.subarray(0, length));
    total += length;
  }
  throw new Error('the event is larger than 64 MB');
}

// Until an answer is written, it is no.
process.exitCode = 2;
void answerEvent(process.argv[3] as GatedAgent, readEvent, programFolder())
  .then(({ code, stdout, stderr }) => {
    if (stdout) writeWhole(1, `${stdout}\n`, PATIENCE_MS);
    if (stderr) writeWhole(2, `${stderr}\n`, PATIENCE_MS);
    return code;
  })
  .then(
    (code) => process.exit(code),
    () => process.exit(2),
  );
