import { isBuildOutput } from '../../../core/hazards/deletion-risk.ts';

/** Names that could be somebody's work, unless git ignores them. */
const OUTPUT_FOLDERS = [
  /(test|e2e|allure|junit)[-_]?(results?|outputs?|reports?|artifacts)/,
  /(playwright|blob|allure|lcov|coverage|mochawesome|html)-reports?/,
  /htmlcov|storybook-static|_site|_build|cypress\/(videos|screenshots)/,
  /(dist|build|out|coverage|cmake-build)[-_][\w.-]+/,
  /\.(output|vite|angular|astro|docusaurus|expo|hypothesis|nox|vscode-test|dart_tool|eggs)/,
];
const OUTPUT_FOLDER = new RegExp(
  `(^|/)(${OUTPUT_FOLDERS.map(({ source }) => source).join('|')})(/|$)`,
  'i',
);
const OUTPUT_FILE = /\.(log|pyc|o|class|tsbuildinfo|coverage|eslintcache|DS_Store)$/;

/** Whether an ignored path, relative to its checkout, is one that a build or a test makes again. */
export const isOutput = (path: string): boolean =>
  isBuildOutput(path) || OUTPUT_FOLDER.test(path) || OUTPUT_FILE.test(path);
