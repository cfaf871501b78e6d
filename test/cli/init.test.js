import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { Scratch, itOnPosix } from '../support/scratch.js';

const CLAUDE = '.claude/settings.json';
const CONFIG = '.grantwatch/config.json';
const ALLOWLIST = '.grantwatch/mcp-allowlist.json';
const WORKFLOW = '.github/workflows/grantwatch.yml';
const settings = (...allow) => ({ permissions: { allow } });
const project = (more) =>
  new Scratch({ [CLAUDE]: settings('Bash(python3 *)', 'Bash(ssh *)'), ...more }).commit();

describe('grantwatch init', () => {
  it("accepts today's findings and no later one, in a change that passes review", () => {
    const scratch = project();
    assert.match(scratch.run(['init', '--yes']).stdout, /git add \.grantwatch\/config\.json\n/);
    assert.equal(scratch.git('status', '--short'), '?? .grantwatch/\n');
    assert.deepEqual([scratch.findings('scan'), scratch.json('scan').accepted], [[], 2]);
    assert.equal(scratch.commit().run(['diff', '--base=HEAD~1', '--fail-on=medium']).code, 0);

    scratch.write({ [CLAUDE]: settings('Bash(node *)', 'Bash(python3 *)') });
    const { stdout, code } = scratch.run(['scan']);
    assert.equal(code, 1);
    assert.match(stdout, /1 acceptance no longer matches.*\n.*Bash\(ssh \*\)/);
  });

  it('writes nothing unasked, changes nothing a second time, and drops what matches nothing', () => {
    const scratch = project();
    assert.match(scratch.run(['init']).stdout, /Nothing was written/);
    assert.ok(!existsSync(scratch.path(CONFIG)));

    scratch.run(['init', '--yes']);
    assert.deepEqual(scratch.json('init', '--yes').files, []);
    scratch.write({ [CLAUDE]: settings('Bash(python3 *)') });
    assert.equal(scratch.json('init', '--yes').dropped, 1);
    assert.doesNotMatch(scratch.read(CONFIG), /ssh/);
  });

  it("commits nothing of the user's own or git-ignored files", () => {
    const scratch = project({
      '.gitignore': '.cursor\n',
      '~/.claude/settings.json': settings('Bash(perl *)'),
      '.mcp.json': { mcpServers: { a: { command: 'shared' } } },
      '.cursor/mcp.json': { mcpServers: { a: { command: 'npx', args: ['private'] } } },
    });
    scratch.write({ '.claude/settings.local.json': settings('Bash(ruby *)') });
    assert.deepEqual(scratch.json('init', '--yes', '--allowlist').files, [ALLOWLIST, CONFIG]);
    assert.doesNotMatch(scratch.read(CONFIG) + scratch.read(ALLOWLIST), /ruby|perl|private/);
  });

  it('goes on where a server cannot be listed, and says so', () => {
    const env = { GITHUB_TOKEN: `ghp_${'aB3'.repeat(12)}` };
    const mcpServers = { a: { command: 'a', env }, b: { command: 'b' } };
    const scratch = project({ '.mcp.json': { mcpServers } });
    const { code, stdout, stderr } = scratch.run(['init', '--yes', '--allowlist']);
    assert.equal(code, 2);
    assert.match(stderr, /a is not on the allowlist.*literal credential/);
    assert.match(stdout, /allowlist: b\n.*replace the literal credential at \.mcp\.json:6/s);
    assert.ok(!(scratch.read(CONFIG) + scratch.read(ALLOWLIST)).includes(env.GITHUB_TOKEN));
  });

  it('passes review with a server that its allowlist leaves out, unless the change brings it', () => {
    const url = '${A_URL}/mcp';
    const servers = (more) => ({ '.mcp.json': { mcpServers: { b: { command: 'b' }, ...more } } });
    const worstOfSetUp = (scratch) => {
      scratch.run(['init', '--yes', '--allowlist']);
      return scratch.commit().json('diff', '--base=HEAD~1').findings[0].risk;
    };
    assert.equal(worstOfSetUp(project(servers({ a: { url } }))), 'low');
    assert.notEqual(worstOfSetUp(project(servers()).write(servers({ a: { url } }))), 'low');
  });

  it('writes an allowlist that can be reviewed line by line', () => {
    const scratch = project({
      '.mcp.json': { mcpServers: { a: { command: 'a' }, b: { command: 'b' } } },
    });
    scratch.run(['init', '--yes', '--allowlist']);
    const text = scratch.read(ALLOWLIST);
    assert.equal(text, `${JSON.stringify(JSON.parse(text), null, 2)}\n`);
  });

  it('leaves broken settings and a workflow that is there as they are', () => {
    const broken = project({ [CONFIG]: '{ "exclude": [' });
    assert.match(broken.run(['init', '--yes']).stderr, /config\.json:1: .*Repair it first/);

    const scratch = project();
    assert.match(scratch.run(['init', '--yes', '--workflow=x']).stderr, /names no action/);
    assert.ok(!existsSync(scratch.path(CONFIG)));
    scratch.run(['init', '--yes', '--workflow=us/grantwatch@v1']);
    assert.match(scratch.run(['init', '--yes', '--workflow=us/x@v2']).stdout, /left as it is/);
    assert.match(scratch.read(WORKFLOW), /uses: us\/grantwatch@v1\n/);
  });

  it('writes guards before it accepts, so that no acceptance is stale at once', () => {
    const scratch = project({ [CLAUDE]: settings('Bash(git push *)', 'Bash(npm publish)') });
    const { protections, files } = scratch.json('init', '--yes', '--protect=all');
    assert.deepEqual([protections.length, files], [5, [CONFIG, CLAUDE]]);
    assert.deepEqual(
      [scratch.run(['scan']).code, scratch.json('scan').staleAcceptances],
      [0, undefined],
    );
    assert.equal(scratch.commit().run(['diff', '--base=HEAD~1', '--fail-on=medium']).code, 0);
  });

  it('names an agent in use that no protection reaches', () => {
    const scratch = project({
      '.roo/mcp.json': { mcpServers: { a: { url: 'https://a.example' } } },
    });
    const { stdout } = scratch.run(['init', '--yes', '--protect=history']);
    assert.match(stdout, /Not protected.*Roo Code/);
  });

  it('leaves a hook alone that other repositories use too', () => {
    const scratch = project();
    scratch.git('config', 'core.hooksPath', scratch.path('~/hooks'));
    assert.match(scratch.run(['init', '--yes', '--hook']).stderr, /other repositories/);
    assert.ok(!existsSync(scratch.path('~/hooks')));
  });

  itOnPosix('a shell hook', 'adds a hook that stops a server off the allowlist', () => {
    const servers = (name) => ({ '.mcp.json': { mcpServers: { [name]: { command: name } } } });
    const scratch = project({ ...servers('a'), 'lefthook.yml': '' });
    assert.match(scratch.run(['init', '--yes', '--allowlist', '--hook']).stdout, /lefthook/);
    assert.throws(() => scratch.commit().write(servers('b')).commit(), /mcp allow b/);
  });

  itOnPosix('a shell hook', 'adds no check that a server of today would fail for ever', () => {
    const mcpServers = { a: { type: 'http', url: '${A_URL}/mcp' }, b: { command: 'b' } };
    const scratch = project({ '.mcp.json': { mcpServers } });
    const { stdout, stderr } = scratch.run(['init', '--yes', '--allowlist', '--hook']);
    assert.match(stderr, /a is not on the allowlist\. \.mcp\.json:3: .*write the host out/);
    assert.match(stdout, /allowlist check was not added/);
    assert.equal(scratch.commit().git('status', '--short'), '');

    scratch.write({ '.mcp.json': { mcpServers: { ...mcpServers, c: { command: 'c' } } } });
    assert.throws(() => scratch.commit(), /\+ c: c/);
  });

  itOnPosix('a shell hook', 'adds a hook that stops a commit until it is accepted', () => {
    const scratch = project();
    scratch.run(['init', '--yes', '--hook']);
    scratch.commit().write({ [CLAUDE]: settings('Bash(node *)') });
    assert.throws(() => scratch.commit(), /grantwatch accept \.claude\/settings\.json:4/);
    scratch.run(['accept', `${CLAUDE}:4`, '--reason=We need it']);
    assert.equal(scratch.commit().git('status', '--short'), '');
  });
});
