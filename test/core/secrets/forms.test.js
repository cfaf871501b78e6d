import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { Auditor } from '../../../src/core/audit/auditor.ts';
import { finish } from '../../../src/core/base/steps.ts';
import { readSource } from '../../../src/core/model/source.ts';
import { auditText } from '../../../src/core/reports/text.ts';
import { findSecrets } from '../../../src/core/secrets/detect.ts';
import { hideSecrets } from '../../../src/core/secrets/mask.ts';
import { hideServerValues } from '../../../src/core/secrets/server-values.ts';
import { parseScript } from '../../../src/core/shell/parse.ts';
import { brief, claude, drift, load, mcp, scan, terminalRules } from '../../support/memory.js';
import { driftSinceReview, everyOutput } from '../../support/outputs.js';

const SECRET = 'Zq7xMadeUp9k';

/** One command a line. `§` stands for the secret, and `⏎` for a line end. */
const commandsIn = (name) =>
  readFileSync(new URL(`../../data/${name}`, import.meta.url), 'utf8')
    .split(/\r?\n/)
    .filter(Boolean)
    .map((line) => line.replaceAll('§', SECRET).replaceAll('⏎', '\n'));

const commands = commandsIn('secret-forms.txt');

/** Undefined unless the command is a mere list of words. */
function wordsOf(command) {
  const { commands: parsed, broken } = parseScript(command);
  if (broken || parsed.length !== 1 || /[$`]|""/.test(command)) return undefined;
  if (parsed[0].redirects.length > 0) return undefined;

  const words = parsed[0].words.map(({ value }) => value);
  return words.join().includes(SECRET) ? words : undefined;
}

const hooks = (list) =>
  claude({}, { hooks: { Stop: [{ hooks: list.map((hook) => ({ type: 'command', ...hook })) }] } });
const codexRules = (lists) => ({
  '.codex/rules/a.rules': lists.map((words) => `prefix_rule(${JSON.stringify(words)})`).join('\n'),
});

describe('the forms of a secret', () => {
  it('are hidden, and hiding twice changes nothing', () => {
    const shown = commands.map(hideSecrets);
    assert.deepEqual(
      shown.filter((text) => text.includes(SECRET)),
      [],
    );
    assert.deepEqual(shown.map(hideSecrets), shown);
  });

  it('are hidden by their place alone, where the secret is a plain word', () => {
    const plain = commandsIn('plain-secret-forms.txt').map((form) =>
      form.replaceAll(SECRET, 'marmalade'),
    );
    const shown = plain.map(hideSecrets);
    assert.deepEqual(
      shown.filter((text) => text.includes('marmalade')),
      [],
    );
    assert.deepEqual(shown.map(hideSecrets), shown);
  });

  it('include a short key for curl, without a finding', () => {
    const short = ['curl -u "k3Y9:" x', 'curl --user abcdefg: x'];
    assert.deepEqual(short.map(hideSecrets), ['curl -u "•••:" x', 'curl --user •••: x']);
    assert.deepEqual(short.flatMap(findSecrets), []);
  });

  it('include, for the log, a variable that is joined to its flag', () =>
    assert.equal(hideServerValues('claude mcp add a -eB=c -- d'), 'claude mcp add a -eB=••• -- d'));

  it('leave alone what only resembles them', () => {
    const harmless = commandsIn('not-secrets.txt');
    assert.deepEqual(harmless.map(hideSecrets), harmless);
  });

  const lists = commands.map(wordsOf).filter(Boolean);
  const launchers = lists.map(([command, ...args]) => ({ command, args }));
  const places = {
    'a Claude Code rule': claude({ allow: commands.map((command) => `Bash(${command})`) }),
    'a VS Code key': terminalRules(Object.fromEntries(commands.map((command) => [command, true]))),
    'a hook': hooks(commands.map((command) => ({ command }))),
    'a script in a Codex rule': codexRules(commands.map((command) => ['bash', '-lc', command])),
    'a Codex rule': codexRules(lists),
    "a hook's arguments": hooks(launchers),
    "a server's arguments": mcp({ ...launchers }),
  };
  for (const [place, files] of Object.entries(places)) {
    it(`reach no report or baseline from ${place}, and cause no drift`, function () {
      this.timeout(60_000);
      const output = everyOutput(files).join('\n');
      assert.ok(output.includes('•••'));
      assert.deepEqual(
        output.split('\n').filter((line) => line.includes(SECRET)),
        [],
      );
      assert.deepEqual(driftSinceReview(files), []);
    });
  }

  it('are a finding where a header and its value are separate arguments', () => {
    const files = mcp({ a: { command: 'a', args: ['-H', 'X-API-Key', SECRET] } });
    assert.ok(brief(scan(files)).some((line) => line.startsWith('secret-in-config')));
  });

  it('are hidden without a finding where the sign is weak', () => {
    const command = `tool login ${SECRET}`;
    assert.equal(hideSecrets(command), 'tool login •••');
    assert.deepEqual(findSecrets(command), []);
  });

  it('are neither shown nor drift in a baseline that release 0.2.0 stored', () => {
    const read = (name) => readFileSync(new URL(`../../data/${name}`, import.meta.url), 'utf8');
    const { files, stored } = JSON.parse(read('baseline-0.2.0.json'));
    const sinceReview = (now) => {
      const input = load(now);
      const old = (source) =>
        readSource({ ...source, snapshot: true, text: JSON.stringify(stored[source.path]) });
      const baselines = new Map(input.sources.map((source) => [source.path, old(source)]));
      return finish(new Auditor().steps({ ...input, baselines, changesOnly: true }));
    };
    assert.ok(JSON.stringify(stored).includes(SECRET));
    assert.deepEqual(
      sinceReview(files)
        .findings.filter(({ rule }) => rule === 'widened')
        .map(({ title }) => title),
      [],
    );

    const emptied = Object.fromEntries(Object.keys(files).map((name) => [name, {}]));
    const report = auditText(sinceReview(emptied), { all: true });
    assert.ok(report.includes('•••') && !report.includes(SECRET));
  });

  it('are hidden by their shape, or as the operand of a command that sets a password', () => {
    const weak = [
      `./deploy.sh prod ${SECRET}`,
      'tool hunter2!',
      'tool reset-password correcthorse',
    ];
    assert.deepEqual(weak.map(hideSecrets), [
      './deploy.sh prod •••',
      'tool •••',
      'tool reset-password •••',
    ]);
    assert.deepEqual(weak.flatMap(findSecrets), []);
  });

  const allowing = (command) => claude({ allow: [`Bash(${command})`] });

  it('do not hide a wildcard that widens their rule', () => {
    const widenings = [
      [`mysql -p${SECRET}`, `mysql -p${SECRET}:*`],
      [`curl -u a:${SECRET}`, `curl -u a:${SECRET}*`],
      [`tool --token ${SECRET}`, 'tool --token Z*'],
      [`tool --token "${SECRET}" a`, 'tool --token "Z*k" a'],
    ];
    for (const [narrow, wide] of widenings) {
      assert.equal(drift(allowing(narrow), allowing(wide)).length, 1, wide);
      assert.deepEqual(driftSinceReview(allowing(wide)), []);
    }
  });

  it('are no drift where release 0.2.0 stored them without their wildcard', () => {
    const input = load(allowing(`mysql -p${SECRET}:*`));
    const [source] = input.sources;
    const text = JSON.stringify({ permissions: { allow: ['Bash(mysql -p•••)'] } });
    const widened = (hidesWildcards) => {
      const old = readSource({ ...source, snapshot: true, hidesWildcards, text });
      const baselines = new Map([[source.path, old]]);
      const { findings } = finish(new Auditor().steps({ ...input, baselines, changesOnly: true }));
      return findings.filter(({ rule }) => rule === 'widened').length;
    };
    assert.equal(widened(true), 0);
    assert.equal(widened(false), 1);
  });

  it('do not hide the image after a variable that a container is handed', () => {
    for (const command of [
      'docker run -i --rm -e GITHUB_PERSONAL_ACCESS_TOKEN ghcr.io/acme/forge-server:v0.18.0',
      'podman run --env POSTGRES_PASSWORD postgres:16',
    ]) {
      assert.equal(hideSecrets(command), command);
    }
    assert.equal(hideSecrets(`docker run -e API_TOKEN ${SECRET}`), 'docker run -e API_TOKEN •••');
  });

  it('do not hide what sudo is given to run', () =>
    assert.equal(
      hideSecrets(`sudo -S sh <<E\n${SECRET}\nrm -rf /srv\nE`),
      'sudo -S sh <<E\n•••\nrm -rf /srv\nE',
    ));

  it("include, for the log, all of a server's env and headers in any quoting", () => {
    const json = JSON.stringify({ env: { A: 'a"}b\\', B: 'c' }, headers: { C: 'd' }, url: 'u' });
    const hidden = '{"env":{•••},"headers":{•••},"url":"u"}';
    const quotings = [
      (text) => `'${text}'`,
      JSON.stringify,
      (text) => JSON.stringify(JSON.stringify(text)),
    ];
    for (const quoted of quotings) {
      assert.equal(
        hideServerValues(`code --add-mcp ${quoted(json)}`),
        `code --add-mcp ${quoted(hidden)}`,
      );
    }
  });
});
