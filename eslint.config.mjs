import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { layers } from './scripts/layers.mjs';

export default typescript.config(
  { ignores: ['dist', '.tools'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      curly: ['error', 'multi-line'],
      'no-nested-ternary': 'error',
      'no-sequences': ['error', { allowInParentheses: false }],
      // Prettier does not fold comments.
      'max-len': [
        'error',
        {
          code: 100,
          ignoreStrings: true,
          ignoreTemplateLiterals: true,
          ignoreRegExpLiterals: true,
        },
      ],
    },
  },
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
