// What the gate, the phone and the relay read from others, on seeded jumbles. The commands are only
// judged.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { invitationIn, linkTo } from '../../src/approval/pairing.ts';
import { GATED_AGENTS, gatedProfiles } from '../../src/core/agents/profiles.ts';
import { isAbsolute } from '../../src/core/base/paths.ts';
import { isFields } from '../../src/core/calls/call.ts';
import { writesOf } from '../../src/core/calls/shell-writes.ts';
import { invocationsOf } from '../../src/core/shell/invocations.ts';
import { answerEvent } from '../../src/gate/hook.ts';
import { serversAddedBy } from '../../src/gate/judge/mcp-add.ts';
import { newId, pair, sha256, startRelay, stopAll } from '../relay/support.js';
import { Scratch } from '../support/scratch.js';

const check = (arbitrary, test, numRuns = 300) =>
  fc.assert(
    fc.asyncProperty(arbitrary, async (value) => void (await test(value))),
    { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? numRuns) },
  );
const oneOf = (words) => fc.constantFrom(...words.split(' '));
const jumble = (words) =>
  fc.array(oneOf(words), { maxLength: 10, size: 'max' }).map((list) => list.join(' '));
const json = fc.jsonValue({ maxDepth: 2 });
const mostly = (usual) => fc.oneof({ arbitrary: usual, weight: 6 }, json);
/** An object with these fields, each of them now and then missing or of any other kind. */
const shaped = (fields) =>
  fc.record(
    Object.fromEntries(
      Object.entries(fields).map(([name, value]) => [
        name,
        fc.option(mostly(value), { nil: undefined, freq: 10 }),
      ]),
    ),
  );

const path = oneOf('a.txt .claude/settings.json .mcp.json .codex .. / ~ ~/.gemini/* [ C:\\a {} \0');
const shellLine = fc.tuple(
  oneOf(
    'cp mv rm tee echo printf cat git find chmod curl wget sed awk python3 rsync ren iwr apply_patch',
  ),
  jumble(
    'a b/ . .. ~ .claude/settings.json * {} -r -i -O -P -C -name -delete -exec --output-dir -OutFile rm mv restore checkout -- \\; > >> | && cd " \' %s $a <<<',
  ),
);
const mcpWords = jumble(
  'a npx a@1 https://a.test -- -e A=1 -H X:1 -s user --url --name --args --trust --mcp-config --add-mcp = - null 7 [] {} \'{"mcpServers":7}\' \'{"command":"a"}\' __proto__',
);
const mcpLine = fc.tuple(
  oneOf('claude codex gemini code'),
  fc.constantFrom('mcp add', 'mcp add-json', '--mcp-config', '--add-mcp'),
  mcpWords,
);

describe('fuzzing the gate', function () {
  this.timeout(600_000);

  describe('with events', () => {
    const scratch = new Scratch({ '.claude/settings.json': {} }).commit();
    const saved = ['HOME', 'USERPROFILE'].map((name) => [name, process.env[name]]);
    before(() => saved.forEach(([name]) => (process.env[name] = scratch.home)));
    after(() =>
      saved.forEach(([name, value]) =>
        value === undefined ? delete process.env[name] : (process.env[name] = value),
      ),
    );

    const answerTo = async (agent, event) => {
      const { code, stdout, stderr } = await answerEvent(
        gatedProfiles.find(({ id }) => id === agent),
        () => JSON.stringify(event),
        '/program',
      );
      if (code === 2) {
        assert.match(stderr, /refuses it/);
        assert.doesNotMatch(stderr, /is not defined/);
        return 'deny';
      }
      const reply = JSON.parse(stdout ?? '{}');
      const { permissionDecision, decision, permission } = reply.hookSpecificOutput ?? reply;
      return permissionDecision ?? decision ?? permission ?? 'none';
    };
    const agent = fc.constantFrom(...GATED_AGENTS);
    const eventOf = (name, tool, input, more) => ({
      cwd: scratch.project,
      ...(name === 'copilot'
        ? { toolName: tool, toolArgs: input }
        : { hook_event_name: 'PreToolUse', tool_name: tool, tool_input: input }),
      ...more,
    });

    it('denies any JSON that names no tool', () =>
      check(fc.tuple(agent, json), async ([name, event]) =>
        assert.equal(await answerTo(name, event), 'deny'),
      ));

    it('never allows by itself, whatever a tool is given', () => {
      const edit = { file_path: path, old_string: oneOf('{ } a'), new_string: oneOf('{ [ "a":1') };
      const input = shaped({
        ...edit,
        command: fc.oneof(shellLine, mcpLine).map((parts) => parts.join(' ')),
        content: json.map(JSON.stringify),
        edits: fc.array(shaped(edit), { maxLength: 2 }),
        dir_path: path,
        url: fc.webUrl(),
        task: shaped({ command: path, args: json }),
      });
      const tool = oneOf(
        'Bash Bash Bash Write Edit MultiEdit apply_patch Read WebFetch write_stdin create_and_run_task mcp__a__b constructor',
      );
      return check(fc.tuple(agent, mostly(tool), mostly(input)), async ([name, ...call]) =>
        assert.match(await answerTo(name, eventOf(name, ...call)), /^(none|ask|deny)$/),
      );
    });

    it('denies a forbidden command whatever else the event holds', () => {
      const more = shaped({
        session_id: json,
        sessionId: json,
        mcp_context: json,
        stop_hook_active: json,
        stopReason: json,
        permission_mode: json,
      });
      return check(
        fc.tuple(agent, shaped({ dir_path: path, workdir: path, cmd: path, input: json }), more),
        async ([name, input, rest]) =>
          assert.equal(
            await answerTo(
              name,
              eventOf(name, 'Bash', { ...input, command: 'grantwatch review' }, rest),
            ),
            'deny',
          ),
      );
    });
  });

  it('reads a command that adds servers as a table of them, or as unseen', () =>
    check(mcpLine, (parts) => {
      const [added] = invocationsOf(parts.join(' ')).list.map(serversAddedBy);
      assert.ok(
        parts[0] === 'claude' && parts[1] !== '--add-mcp'
          ? added === null || isFields(added)
          : !added || isFields(added),
      );
    }));

  it('gives each write of a command an absolute path, and finds a redirect before any words', () =>
    check(shellLine, (parts) => {
      const writes = invocationsOf(`echo a > first\n${parts.join(' ')}`).list.flatMap(
        (invocation) => writesOf(invocation, { folder: '/p', home: '/h', platform: 'linux' }),
      );
      assert.deepEqual([writes[0].path, writes[0].apply('')], ['/p/first', 'a\n']);
      assert.deepEqual(
        writes.filter(
          (write) => !isAbsolute(write.path) || typeof (write.apply('old') ?? '') !== 'string',
        ),
        [],
      );
    }));

  const text = fc.string({ unit: 'grapheme', minLength: 1 });
  const invitation = fc.record(
    {
      relay: fc.webUrl(),
      channel: text,
      secret: text,
      key: text,
      computer: text,
      confirms: fc.boolean(),
    },
    { noNullPrototype: true },
  );

  it('reads a pairing link back as it was made', () =>
    check(invitation, (made) =>
      assert.deepEqual(invitationIn(linkTo('https://a.test/', made)), made),
    ));

  it('refuses a pairing link whose relay is no URL', () =>
    assert.equal(
      invitationIn('https://a.test/#v=1&relay=http://:a&channel=c&secret=s&key=k&computer=n'),
      undefined,
    ));

  it('takes a damaged pairing link whole, with a web address for its relay, or not at all', () =>
    check(
      fc.tuple(invitation, fc.nat(120), fc.nat(9), oneOf('# & = % %5B %20 : / v=2 relay=a')),
      ([made, at, length, insert]) => {
        const link = linkTo('https://a.test/', made);
        const read = invitationIn(link.slice(0, at) + insert + link.slice(at + length));
        assert.ok(
          read === undefined ||
            ([read.channel, read.secret, read.key, read.computer].every(Boolean) &&
              /^https?:$/.test(new URL(read.relay).protocol)),
        );
      },
    ));

  it("answers any body on the relay's routes without a fault of its own", async () => {
    const relay = await startRelay();
    const phone = await pair(relay);
    const body = fc.oneof(
      fc.string({ unit: 'binary' }),
      mostly(
        shaped({
          seconds: fc.double(),
          boxes: fc.dictionary(fc.constantFrom(phone.id, newId(), '__proto__'), mostly(text)),
          claimHash: fc.constant(sha256('a')),
          tokenHash: fc.constant(sha256('b')),
          hello: text,
          box: text,
          endpoint: text,
        }),
      ).map(JSON.stringify),
    );
    const claim = async (sent) => {
      const channel = `/v1/channels/${newId()}`;
      await relay.user('PUT', channel, { claimHash: sha256('claim') });
      return relay
        .as('claim')('POST', `${channel}/claim`, sent)
        .finally(() => relay.user('DELETE', channel));
    };
    const routes = [
      claim,
      (sent) => relay.user('PUT', `/v1/requests/${newId()}`, sent),
      (sent) => relay.user('PUT', phone.path, sent),
      (sent) => phone.call('POST', `/answers/${newId()}`, sent),
      (sent) => phone.call('PUT', '/push', sent),
    ];
    await check(fc.tuple(fc.constantFrom(...routes), body), async ([send, sent]) => {
      const { status, body: reply } = await send(sent);
      assert.ok(status < 300 || (status < 500 && typeof reply.code === 'string'), `${status}`);
    }).finally(stopAll);
    assert.equal(relay.stderr, '');
  });
});
