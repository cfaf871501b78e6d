// The entry of `grantwatch hook`, which runs before every tool call.
import { GATED_AGENTS, gatedProfiles } from '../core/agents/profiles.ts';
import { didYouMean } from '../core/base/wording.ts';
import { mask } from '../core/secrets/mask.ts';
import { type Reply, answerEvent } from '../gate/hook.ts';
import { causeOf } from '../workspace/errors.ts';
import { readSome, writeWhole } from './descriptors.ts';
import { programFolder } from './program-folder.ts';

const MAX_EVENT_BYTES = 64 << 20;
const PATIENCE_MS = 10_000;

function readEvent(): string {
  const chunks: Buffer[] = [];
  let total = 0;
  while (total <= MAX_EVENT_BYTES) {
    const chunk = Buffer.allocUnsafe(1 << 16);
    const length = readSome(chunk, PATIENCE_MS);
    // PowerShell may put a byte order mark in front.
    if (length === 0) {
      return Buffer.concat(chunks)
        .toString()
        .replace(/^\uFEFF/, '');
    }
    chunks.push(chunk.subarray(0, length));
    total += length;
  }
  throw new Error('the event is larger than 64 MB');
}

function unknownAgent(id: string): Reply {
  const choices = `It is one of ${GATED_AGENTS.join(', ')}.${didYouMean(id, GATED_AGENTS)}`;
  return { code: 2, stderr: `grantwatch: The agent cannot be "${id}". ${choices}` };
}

async function main(id = ''): Promise<number> {
  const agent = gatedProfiles.find((profile) => profile.id === id);
  const reply = agent ? await answerEvent(agent, readEvent, programFolder()) : unknownAgent(id);
  if (reply.stdout) writeWhole(1, `${reply.stdout}\n`, PATIENCE_MS);
  if (reply.stderr) writeWhole(2, `${reply.stderr}\n`, PATIENCE_MS);
  return reply.code;
}

function refuse(cause: () => string): never {
  try {
    writeWhole(2, `Grantwatch failed, and so refuses this call: ${cause()}\n`, 0);
  } finally {
    process.exit(2);
  }
}

// Until an answer is written, it is no.
process.exitCode = 2;
// Node would end with the code 1, which agents take for a yes.
process.on('uncaughtException', (error) => refuse(() => mask(causeOf(error))));
main(process.argv[3]).then(
  (code) => process.exit(code),
  () => refuse(() => 'its own files may be missing. Run: grantwatch gate install'),
);
