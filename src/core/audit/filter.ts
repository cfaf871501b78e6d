// What the settings `exclude` and `ignore` hide.
import type { Config } from '../agents/grantwatch/config.ts';
import { globTest } from '../matching/glob.ts';
import { type Source, inProject } from '../model/source.ts';
import type { Finding } from '../rules/results.ts';

export interface Filter {
  /** `path` is as reports show it. */
  showsFile(source: Source, path: string): boolean;
  showsFinding(finding: Finding): boolean;
}

/** What one config hides. */
interface Layer {
  excludes: (path: string) => boolean;
  ignores: (finding: Finding) => boolean;
}

/** A leading `./` or a trailing `/`, neither of which changes what a glob names. */
const NEEDLESS_ENDS = /^\.\/|\/$/g;

export function filterOf(usersOwn: Config, projects: Config): Filter {
  const usersOnly = [layerOf(usersOwn)];
  const both = [...usersOnly, layerOf(projects)];
  // A project's settings hide nothing in the user's own files.
  const layersFor = (source: Source): Layer[] =>
    inProject(source) && !source.personal ? both : usersOnly;

  const showsFile = (source: Source, path: string): boolean =>
    !layersFor(source).some(({ excludes }) => excludes(path));
  const isIgnored = (finding: Finding): boolean =>
    layersFor(finding.source).some(({ ignores }) => ignores(finding));
  return {
    showsFile,
    showsFinding: (finding) => showsFile(finding.source, finding.path) && !isIgnored(finding),
  };
}

function layerOf({ exclude, ignore }: Config): Layer {
  const matchers = ignore.map(findingMatcher);
  return {
    excludes: pathMatcher(exclude),
    ignores: (finding) => matchers.some((matches) => matches(finding)),
  };
}

function findingMatcher(entry: Config['ignore'][number]): (finding: Finding) => boolean {
  const coversPath = entry.path === undefined ? undefined : pathMatcher([entry.path]);
  return ({ rule, path, title, grant, widening }) => {
    if (entry.rule !== rule) return false;
    if (coversPath && !coversPath(path)) return false;
    const named = grant ?? widening?.after;
    return entry.text === undefined || entry.text === title || entry.text === named?.text;
  };
}

/** Whether a path, as reports show it, is under one of the globs. */
function pathMatcher(globs: readonly string[]): (path: string) => boolean {
  const tests = globs
    .map((glob) => glob.replace(NEEDLESS_ENDS, ''))
    .flatMap((glob) => [globTest(glob), globTest(`${glob}/**`)]);
  return (path) => globs.includes(path) || tests.some((test) => test.test(path));
}
