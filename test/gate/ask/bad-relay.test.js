// A relay that gives whatever answer a test likes. It even has the phone's box key, so that the
// signature alone must hold.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { newSigningKeys, randomToken } from '../../../src/approval/crypto.ts';
import { decide, openArtifact, sealDecision } from '../../../src/approval/harp.ts';
import { hook, launch, pair } from '../../support/phone.js';
import { Scratch } from '../../support/scratch.js';

describe('a relay that misbehaves', () => {
  const scratch = new Scratch();
  let server, phone, hello, pending, reply;
  let calls = 0;

  async function route(request) {
    const { method, url } = request;
    if (method === 'POST') hello = (await json(request)).hello;
    if (url.includes('/claim?')) return hello && { hello };
    if (url.includes('/answer')) return reply(pending);
    if (method !== 'PUT' || !url.includes('/requests/')) return {};
    pending = await openArtifact(
      phone.keys.box,
      url.split('/').at(-1),
      (await json(request)).boxes[phone.channel],
    );
    return { channels: [phone.channel] };
  }

  before(async () => {
    server = createServer(async (request, response) => {
      calls++;
      const body = await route(request);
      response.writeHead(body ? 200 : 204).end(JSON.stringify(body));
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    await launch(scratch, ['login', `http://127.0.0.1:${server.address().port}`, '--token=t']).done;
    phone = await pair(scratch);
  });
  after(() => server.close());

  const sealed = async (artifact, decision) => ({
    channel: phone.channel,
    box: await sealDecision(phone.keys.box, artifact.requestId, decision),
  });
  const approval = (artifact, keys = phone.keys) => decide(keys, artifact, 'approve');
  const given = (answer) => {
    reply = answer;
    return hook(scratch, 'git push --force');
  };
  let earlier;

  it("passes on the phone's own approval", async () => {
    assert.equal(
      (await given(async (artifact) => sealed(artifact, (earlier = await approval(artifact)))))
        .answer,
      'allow',
    );
  });

  const CHEATS = {
    'its own word': [
      () => ({ channel: phone.channel, decision: 'approve', box: randomToken() }),
      /not sealed/,
    ],
    'an unsigned approval': [
      async (artifact) => sealed(artifact, { ...(await approval(artifact)), signature: undefined }),
      /not signed/,
    ],
    'an approval by another key': [
      async (artifact) =>
        sealed(
          artifact,
          await approval(artifact, { ...phone.keys, signing: (await newSigningKeys()).privateKey }),
        ),
      /not signed/,
    ],
    'a refusal turned round': [
      async (artifact) =>
        sealed(artifact, {
          ...(await decide(phone.keys, artifact, 'reject')),
          decision: 'approve',
        }),
      /not signed/,
    ],
    'a replay for the same command': [(artifact) => sealed(artifact, earlier), /another request/],
    'an approval of another text': [
      async (artifact) =>
        sealed(artifact, await approval({ ...artifact, artifactHash: '0'.repeat(64) })),
      /another request/,
    ],
    'a late approval': [
      async (artifact) =>
        sealed(
          artifact,
          await approval({ ...artifact, expiresAt: new Date(Date.now() - 1).toISOString() }),
        ),
      /too late/,
    ],
    'an approval on another channel': [
      async (artifact) => ({
        ...(await sealed(artifact, await approval(artifact))),
        channel: 'other',
      }),
      /no paired phone/,
    ],
  };
  for (const [name, [cheat, cause]] of Object.entries(CHEATS)) {
    it(`gets a deny for ${name}`, async () => {
      const { answer, reason } = await given(cheat);
      assert.equal(answer, 'deny');
      assert.match(reason, cause);
    });
  }

  it('hears nothing of a call that needs no person', async () => {
    const before = calls;
    assert.deepEqual([(await hook(scratch, 'git status')).answer, calls], ['none', before]);
  });

  it('cannot pair a phone of its own, as it lacks the secret', async () => {
    hello = undefined;
    const { result } = await pair(scratch, 'Intruder', { secret: randomToken() });
    assert.deepEqual(
      [
        result.code,
        /had not seen the code/.test(result.stderr),
        scratch.json('phones').phones.length,
      ],
      [2, true, 1],
    );
  });
});
