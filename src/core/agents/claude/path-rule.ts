// What stands between the brackets of a Read or Edit rule.
import { gitignoreTest, literalPrefix } from '../../matching/glob.ts';
import type { Target, Verdict } from '../../model/grant.ts';
import type { Meaning, PathRule } from './rules.ts';

const VARIABLE = /\$\{?\w+/;
/** A path that starts with `..` or `./..`. */
const LEAVES_PROJECT = /^(\.\/)?\.\.(\/|$)/;
/** Choices such as `{js,ts}`. */
const BRACES = /\{[^}]*,[^}]*\}/;
/** `//`, `~/`, `./` or `/`, which tells the folder that a path starts from. */
const LEAD = /^(\/\/|~\/|\.\/|\/)/;

export const under = (base: string, rest: string): string =>
  base === '/' ? `/${rest}` : `${base}/${rest}`;

/** `anchor` is the folder that one leading slash stands for. */
export function pathMeaning(
  tool: PathRule['tool'],
  content: string,
  effect: Verdict,
  anchor: string,
): Meaning {
  const exempts = content.startsWith('!');
  const written = exempts ? content.slice(1) : content;
  const dead = whyDead(written);
  if (dead) return { dead };

  const lead = LEAD.exec(written)?.[0] ?? '';
  const base = baseOf(lead, anchor);
  const rest = written.slice(lead.length).replace(/\/\*\*$/, '');
  const name = rest.replace(/\/$/, '');

  // A lone name matches at any depth, but for an allow such as `src/**`.
  const isLoneName = (lead === '' || lead === './') && !name.includes('/');
  const floats = isLoneName && (effect !== 'allow' || !written.endsWith('/**'));

  const prefix = floats ? '' : literalPrefix(rest).replace(/\/$/, '');
  const tied = rest === '' ? '/**' : `/${rest}`;
  const test = gitignoreTest(floats ? rest : tied, true);
  const glob = under(base, floats ? `**/${name}` : name);
  return {
    rule: { type: 'path', tool, base, prefix, test },
    targets: targetsOf(tool, glob, written),
    exempts,
  };
}

function whyDead(written: string): string | undefined {
  if (written.startsWith('$') && VARIABLE.test(written)) {
    return 'variables are not expanded: write ~/ for the home folder';
  }
  if (LEAVES_PROJECT.test(written)) {
    return 'a path cannot leave the project with ../: write //absolute/path or ~/path';
  }
  if (BRACES.test(written)) return 'braces are not expanded: write one rule for each path';
  if (written === '~/') return 'this names no file: write ~/** for the whole home folder';
  return undefined;
}

function baseOf(lead: string, anchor: string): string {
  if (lead === '//') return '/';
  if (lead === '~/') return '~';
  if (lead === '/') return anchor;
  return '.';
}

function targetsOf(tool: PathRule['tool'], glob: string, written: string): Target[] {
  const kind = tool === 'Edit' ? 'edit' : 'read';
  const contents: Target = { kind, glob: `${glob}/**` };
  const isFolder = written.endsWith('/**') || written.endsWith('/');
  return isFolder ? [contents] : [{ kind, glob }, contents];
}
