// What release 0.2.0 stored under names that are hashes of a path, and its settings files.
import assert from 'node:assert/strict';
import { shortHash } from '../../src/core/base/hash.ts';
import { jsonData } from '../support/memory.js';
import { withState } from '../support/state.js';
import { itOnLinux } from '../support/systems.js';

const recorded = jsonData('stored/project-0.2.0/files.json');
const DATABASE = '.config/Code/User/globalStorage/state.vscdb';
const LOCAL = '.claude/settings.local.json';

const hashesAt = ({ home, project }) => [
  shortHash(project),
  shortHash(`${home}/${DATABASE}\nchat/autoconfirm\nmcp_github_create_issue`),
];

/** A name that today's hash does not give stays as it is, and its file is then not found. */
function stored() {
  const { scratch, grants } = withState(recorded.sample);
  const [then, now] = [hashesAt(recorded), hashesAt(scratch)];
  const files = Object.entries(recorded.files).map(([path, text]) => [
    path.replace(then[0], now[0]).replace(then[1], now[1]),
    text
      .replaceAll('{home}', scratch.home)
      .replaceAll('{project}', scratch.project)
      .replaceAll('{node}', process.execPath),
  ]);
  return { scratch: scratch.write(Object.fromEntries(files)).commit(), grants };
}

describe('what release 0.2.0 stored for a project', () => {
  const need = "Linux's paths";

  itOnLinux(need, 'keeps every setting', () => {
    const found = stored()
      .scratch.json('scan')
      .findings.filter(({ path }) => !path.endsWith('state.vscdb'))
      .map(({ rule, path, line }) => `${rule} ${path}:${line}`);
    assert.deepEqual(
      [...new Set(found)],
      ['expectation-failed .grantwatch/config.json:16', 'dangerous-grant .claude/settings.json:4'],
    );
  });

  itOnLinux(need, 'keeps the review of a git-ignored file', () => {
    const { scratch } = stored();
    const lost = () =>
      scratch
        .json('diff')
        .findings.filter(({ path }) => path === LOCAL)
        .map(({ before }) => before);
    assert.deepEqual(lost(), []);
    scratch.write({ [LOCAL]: scratch.read(LOCAL).replace('"Bash(make deploy *)"', '') });
    assert.deepEqual(lost(), ['Bash(make deploy *)']);
  });

  itOnLinux(need, 'carries out a revocation that was pending', () => {
    const { scratch, grants } = stored();
    assert.deepEqual(
      grants().map(({ pending }) => pending),
      [true, undefined],
    );
    assert.equal(scratch.run(['revoke', '--pending']).code, 0);
    assert.equal(grants().length, 1);
  });

  itOnLinux(need, "knows the gate's copy for an earlier release", () => {
    const { scratch } = stored();
    scratch.write({ '~/.grantwatch/bin/grantwatch': '' });
    assert.match(scratch.run(['gate', 'status']).stderr, /earlier Grantwatch/);
  });
});
