import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import Ajv from 'ajv';
import { Scratch } from '../support/scratch.js';
import { itOnPosix } from '../support/systems.js';

const CLAUDE = '.claude/settings.json';
const allow = (...rules) => ({ permissions: { allow: rules } });
const changed = (...rules) =>
  new Scratch({
    [`my app/${CLAUDE}`]: allow('Bash(npm test *)'),
    [`~/${CLAUDE}`]: allow('Bash(terraform *)'),
  })
    .commit()
    .write({ [`my app/${CLAUDE}`]: allow(...rules) });

describe('reports', () => {
  it('Markdown has what widened, the witness, the safer choice and the folded inventory', () => {
    assert.deepEqual(
      changed('Bash(npm *)').run(['diff', '--format=markdown']).stdout.split('\n').filter(Boolean),
      [
        '## Agent permissions',
        '### Widened (1)',
        '- **high** · Claude Code · `my app/.claude/settings.json:4` · `Bash(npm test *) -> Bash(npm *)`',
        '  - Now runs without asking: `npm publish` (publishes a package; npm exec runs any code)',
        '  - Safer: keep `Bash(npm test *)`, and add only what you need',
        '<details>',
        '<summary>Inventory: 1 grant in 1 file</summary>',
        '**Claude Code** · `my app/.claude/settings.json`',
        '| Line | Effect | Grant | Risk |',
        '| --: | --- | --- | --- |',
        '| 4 | allow | `Bash(npm *)` | high |',
        '</details>',
      ],
    );
  });

  it("Markdown has the user's own files only when asked", () => {
    assert.deepEqual(
      [[], ['--scope=all']]
        .map(
          (flags) =>
            changed()
              .write({
                '.gitignore': '*.local.json',
                '.claude/settings.local.json': allow('Bash(helm *)'),
              })
              .run(['scan', '--format=markdown', ...flags]).stdout,
        )
        .map((text) => [text.includes('terraform'), text.includes('helm')]),
      [
        [false, false],
        [true, true],
      ],
    );
  });

  it('SARIF validates against the published schema', () => {
    const require = createRequire(import.meta.url);
    const ajv = new Ajv({ schemaId: 'auto' }).addMetaSchema(
      require('ajv/lib/refs/json-schema-draft-04.json'),
    );
    const log = JSON.parse(
      changed('Bash(npm *)', 'Write(a)').run(['scan', '--format=sarif', '--scope=all']).stdout,
    );
    assert.ok(
      ajv.validate(require('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json'), log),
      ajv.errorsText(),
    );
    assert.deepEqual(log.runs[0].results[0].locations[0].physicalLocation, {
      artifactLocation: { uri: 'my%20app/.claude/settings.json', uriBaseId: '%SRCROOT%' },
      region: { startLine: 4, startColumn: 7, endLine: 4, endColumn: 20 },
    });
  });

  const pathsFrom = (scratch, folder) => {
    const printed = (format) => scratch.run(['scan', folder, `--format=${format}`]).stdout;
    const [{ locations }] = JSON.parse(printed('sarif')).runs[0].results;
    const annotated = [...printed('github').matchAll(/^::error (?:file=([^,]*))?/gm)];
    return [
      locations[0].physicalLocation.artifactLocation.uri,
      ...annotated.map(([, file]) => file),
    ];
  };

  it("SARIF and annotations have paths from the repository's root, and no file of the user's", () => {
    assert.deepEqual(pathsFrom(changed('Bash(npm *)'), 'my app'), [
      `my%20app/${CLAUDE}`,
      `my app/${CLAUDE}`,
    ]);
  });

  itOnPosix('links', 'SARIF and annotations name the file that a link leads to', () => {
    const scratch = new Scratch({ 'shared/settings.json': allow('Bash(npm *)') });
    symlinkSync('shared', scratch.path('.claude'));
    assert.deepEqual(pathsFrom(scratch, '.'), ['shared/settings.json', 'shared/settings.json']);
  });

  it('rule text stays text', () => {
    const scratch = changed(
      'Bash(sudo [a](https://a.example) <img src=x> `b` | c @team \u001b[2J \u202e\n# Heading *)',
    );
    for (const format of ['text', 'markdown']) {
      const { stdout } = scratch.run(['scan', `--format=${format}`]);
      assert.ok(
        stdout.includes('sudo') &&
          !['\u001b', '\u202e', '\n# Heading'].some((text) => stdout.includes(text)),
      );
      if (format === 'markdown') {
        assert.doesNotMatch(stdout.replace(/(`+).*?[^`]\1(?!`)/g, ''), /(?<!\\)(\]\(|<img|@team)/);
      }
    }
  });
});
