// A repository whose commits have subjects, for the tests of what happened in it.
import { Scratch } from './scratch.js';

export const CLAUDE = '.claude/settings.json';
export const allow = (...rules) => ({ [CLAUDE]: { permissions: { allow: rules } } });

export class Story extends Scratch {
  step(subject, files, ...flags) {
    this.write(files).git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', subject, ...flags);
    return this;
  }

  /** A merge that keeps this side's files, but for `files`. */
  merge(branch, files) {
    this.git('merge', '-q', '--no-ff', '--no-commit', '--strategy=ours', branch);
    return this.step('Merge', files);
  }

  head() {
    return this.git('rev-parse', 'HEAD').trim();
  }
}
