// What the settings `exclude` and `ignore` hide.
import type { Config } from '../agents/grantwatch/config.ts';
import { globTest } from '../matching/glob.ts';
import { type Source, inProject } from '../model/source.ts';
import type { Finding } from '../rules/results.ts';

/** Whether a path, as reports show it, is under one of the globs. */
function pathMatcher(globs: readonly string[]): (path: string) => boolean {
  const tests = globs
    .map((glob) => glob.replace(/^\.\/|\/$/g, ''))
    .flatMap((glob) => [globTest(glob), globTest(`${glob}/**`)]);
  return (path) => globs.includes(path) || tests.some((test) => test.test(path));
}

/** A project's settings hide nothing in the user's own files. */
export function filterOf(
  usersOwn: Config,
  projects: Config,
): { file(source: Source, path: string): boolean; finding(finding: Finding): boolean } {
  const compile = ({
    exclude,
    ignore,
  }: Config): { excludes: (path: string) => boolean; ignores: (finding: Finding) => boolean } => {
    const entries = ignore.map((entry) => ({
      ...entry,
      covers: pathMatcher(entry.path === undefined ? [] : [entry.path]),
    }));
    return {
      excludes: pathMatcher(exclude),
      ignores: ({ rule, path, title, grant }) =>
        entries.some(
          (entry) =>
            entry.rule === rule &&
            (entry.path === undefined || entry.covers(path)) &&
            (entry.text === undefined || entry.text === title || entry.text === grant?.text),
        ),
    };
  };
  const layers = [compile(usersOwn), compile(projects)];
  const applying = (source: Source): typeof layers =>
    inProject(source) && !source.personal ? layers : layers.slice(0, 1);
  const file = (source: Source, path: string): boolean =>
    !applying(source).some(({ excludes }) => excludes(path));
  return {
    file,
    finding: (finding) =>
      file(finding.source, finding.path) &&
      !applying(finding.source).some(({ ignores }) => ignores(finding)),
  };
}
