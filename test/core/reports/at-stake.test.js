import assert from 'node:assert/strict';
import fc from 'fast-check';
import { finish } from '../../../src/core/base/steps.ts';
import { contextExamples } from '../../../src/core/hazards/general-examples.ts';
import { allHazards } from '../../../src/core/hazards/table.ts';
import { shell } from '../../../src/core/model/action.ts';
import { groupOfAction } from '../../../src/core/reports/at-stake/actions.ts';
import { sortByStake } from '../../../src/core/reports/at-stake/findings.ts';
import { GROUP_IDS } from '../../../src/core/reports/at-stake/groups.ts';
import { groupOfHazard } from '../../../src/core/reports/at-stake/hazards.ts';
import { problemsOf } from '../../../src/core/rules/results.ts';
import { LINUX, claude, diff, scan } from '../../support/memory.js';
import { FORMATS, check } from '../../support/policies.js';

const sorted = ({ findings }) => finish(sortByStake(problemsOf(findings)));
const idsOf = (audit) => sorted(audit).groups.map(({ id }) => id);
const titlesOf = (audit) =>
  sorted(audit).groups.map(({ id, problems }) => [id, ...problems.map(([{ title }]) => title)]);
const allowing = (...allow) => claude({ allow });
const withChanges = (before, after) => diff(before, after, { changesOnly: false });

describe('the groups by what is at stake', () => {
  it('are a dozen at most', () => assert.ok(GROUP_IDS.length <= 12));

  it('have a place for every hazard', () => {
    const homeless = allHazards().filter(({ id }) => !groupOfHazard(id));
    assert.deepEqual(homeless, []);
  });

  it('name the harm of every example', () => {
    const surroundings = { ...LINUX, extraDangerousCommands: [] };
    const examples = [...allHazards().flatMap((row) => row.examples), ...contextExamples];
    const unnamed = examples.filter((each) => groupOfAction(shell(each), surroundings) === 'other');
    assert.deepEqual(unnamed, []);
  });

  const RULES = {
    code: ['Bash', 'Bash(python3 *)', 'Bash(npm *)', 'Bash(docker run *)'],
    safety: ['Bash(gemini *)', 'Bash(claude *)'],
    secrets: ['Bash(curl *)', 'Read(~/.ssh/**)', 'Bash(gh auth token)', 'WebFetch'],
    history: ['Bash(git push *)', 'Bash(git branch -D *)'],
    data: ['Bash(rm *)', 'Bash(git reset *)', 'Bash(dropdb *)', 'Bash(find . -delete)'],
    systems: ['Bash(terraform *)', 'Bash(kubectl apply -f app.yaml)'],
    publishing: ['Bash(npm publish)', 'Bash(gh pr merge *)'],
    computer: ['Bash(chmod *)', 'Edit(//etc/**)', 'Bash(sudo cp *)'],
    tools: ['mcp__db'],
  };
  for (const [group, rules] of Object.entries(RULES)) {
    it(`put under ${group}: ${rules.join(', ')}`, () => {
      assert.deepEqual(
        rules.map((rule) => [rule, ...idsOf(scan(allowing(rule)))]),
        rules.map((rule) => [rule, group]),
      );
    });
  }

  it('go by the rule where no action speaks for a finding', () => {
    const server = { command: 'npx', args: ['-y', 'some-server'] };
    const cases = [
      ['safety', { '~/.codex/config.toml': 'sandbox_mode = "danger-full-access"\n' }],
      ['tools', { '.mcp.json': { mcpServers: { server } } }],
      ['broken', { '.claude/settings.json': '{ "permissions": ' }],
    ];
    for (const [group, files] of cases) assert.deepEqual(idsOf(scan(files)), [group]);
  });

  it("have a place for a command that is dangerous only by the user's word", () => {
    const config = { version: 1, extraDangerousCommands: ['acmectl --prod'] };
    const files = { ...allowing('Bash(acmectl *)'), '.grantwatch/config.json': config };
    assert.deepEqual(idsOf(scan(files)), ['other']);
  });

  it('do not say "any code" of a grant whose way to it is guarded', () => {
    const files = claude({ allow: ['Bash(npm *)'], deny: ['Bash(npm exec *)'] });
    assert.ok(!idsOf(scan(files)).includes('code'));
  });

  it('come worst first', () => {
    const audit = scan(allowing('Bash(gh pr merge *)', 'Bash(chmod *)', 'Bash(node *)'));
    assert.deepEqual(idsOf(audit), ['code', 'computer', 'publishing']);
  });

  it('lead with what got wider, however small, and count its harm too', () => {
    const before = allowing('Bash(node *)');
    const after = allowing('Bash(node *)', 'Bash(nox)', 'Bash(python3 *)');
    assert.deepEqual(titlesOf(withChanges(before, after)), [
      ['wider', '+ Bash(python3 *)', '+ Bash(nox)'],
      ['code', 'Bash(python3 *)', 'Bash(node *)'],
    ]);
  });

  for (const [name, { path, rules, write }] of Object.entries(FORMATS)) {
    it(`hold each finding exactly once, for ${name}`, () => {
      const named = ({ rule, line, title }) => `${rule} ${line} ${title}`;
      const property = fc.property(rules, rules, (before, after) => {
        const audit = withChanges({ [path]: write(before) }, { [path]: write(after) });
        const { groups, minor, unaudited } = sorted(audit);
        const placed = [...groups.flatMap(({ problems }) => problems), ...minor, ...unaudited];
        assert.deepEqual(placed.flat().map(named).sort(), audit.findings.map(named).sort());
      });
      check(property, 15);
    });
  }
});
