import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

const DOORS = ['cli', 'extension', 'relay', 'phone'];
const LAYERS = ['core', 'workspace', 'approval', 'gate'];

/** Imports point up the list of layers only, and no front door imports another. */
const layer = (name, forbidden, more = []) => ({
  files: [`src/${name}/**`],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: `^(\\.\\./)+(${forbidden.join('|')})/`,
            message: `src/${name} may not import from there.`,
          },
          ...(name === 'extension'
            ? []
            : [{ regex: '^vscode$', message: 'Only src/extension knows the editor.' }]),
          ...more,
        ],
      },
    ],
  },
});

export default typescript.config(
  { ignores: ['dist', '.tools'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['test/**'], languageOptions: { globals: globals.mocha } },
  {
    files: ['src/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-non-null-assertion': 'error',
      eqeqeq: 'error',
    },
  },
  layer(
    'core',
    [...LAYERS.slice(1), ...DOORS],
    [{ regex: '^node:(?!vm$)', message: 'The core has no file system, process or network.' }],
  ),
  ...LAYERS.slice(1).map((name, index) => layer(name, [...LAYERS.slice(index + 2), ...DOORS])),
  ...DOORS.map((name) =>
    layer(
      name,
      DOORS.filter((other) => other !== name && !(name === 'cli' && other === 'relay')),
    ),
  ),
);
