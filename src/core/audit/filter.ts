// What the settings `exclude` and `ignore` hide.
import type { Config } from '../agents/grantwatch/config.ts';
import { pathMatcher } from '../matching/glob.ts';
import { type Source, belongsToProject } from '../model/source.ts';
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

export function filterOf(usersOwn: Config, projects: Config): Filter {
  const usersOnly = [layerOf(usersOwn)];
  const both = [...usersOnly, layerOf(projects)];
  // A project's settings hide nothing in the user's own files.
  const layersFor = (source: Source): Layer[] => (belongsToProject(source) ? both : usersOnly);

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

export function findingMatcher(entry: Config['ignore'][number]): (finding: Finding) => boolean {
  const coversPath = entry.path === undefined ? undefined : pathMatcher([entry.path]);
  return ({ rule, path, title, grant, widening }) => {
    if (entry.rule !== rule) return false;
    if (coversPath && !coversPath(path)) return false;
    const named = grant ?? widening?.after;
    return entry.text === undefined || entry.text === title || entry.text === named?.text;
  };
}
