import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { layers } from './scripts/layers.mjs';

export default typescript.config(
  { ignores: ['dist', '.tools'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { curly: ['error', 'multi-line'] } },
  { files: ['test/**'], languageOptions: { globals: globals.mocha } },
  {
    files: ['src/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { grantwatch: { rules: { layers } } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-non-null-assertion': 'error',
      eqeqeq: 'error',
      'grantwatch/layers': 'error',
    },
  },
);
