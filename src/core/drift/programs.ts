import { type Concern, worse } from '../base/risk.ts';
import { lowerFirst } from '../base/wording.ts';
import type { Grant, ProgramGrant } from '../model/grant.ts';
import { hideSecrets } from '../secrets/mask.ts';
import { parseScript } from '../shell/parse.ts';
import { isQuietInline } from '../witness/inline-commands.ts';
import type { Comparison, Widening } from './comparison.ts';

const isProgram = (grant: Grant): grant is ProgramGrant =>
  grant.role === 'program' && !grant.source.kind.isScript;

/** A hook starts in the project's folder, so these say nothing. */
const FROM_PROJECT = /^(\$\{?\w+_PROJECT_DIR(:-\.)?\}?|\.)\/(?=.*[./])/;

/** Quoting and spacing do not make a simple command another program. */
function plainCommand(command: string): string {
  const { commands, broken } = parseScript(command);
  const [only] = commands;
  if (broken || !only || commands.length > 1) return command.trim();
  if (only.redirects.length > 0 || only.assignments.length > 0) return command.trim();
  return only.words.map(({ value }) => value.replace(FROM_PROJECT, '')).join(' ');
}

export function spellingOf(grant: ProgramGrant): string {
  const { offer = '', trigger, command, concern, finePrint = '' } = grant;
  return `${offer}\n${trigger} ${hideSecrets(concern ? command : plainCommand(command))}${finePrint}`;
}

function meaningOf(
  grant: ProgramGrant,
  replaced: ProgramGrant | undefined,
  { risk, reason }: Concern,
): Pick<Widening, 'risk' | 'detail'> {
  const { concern, occasion, startedBy = 'the agent' } = grant;
  const isReworded = concern?.id === 'prompt' && replaced?.concern?.reason === reason;
  if (isReworded) return { risk: 'low', detail: 'its prompt is reworded' };
  if (concern) {
    return { risk: worse(risk, 'medium'), detail: `a new hook that ${lowerFirst(reason)}` };
  }

  const change = `a new command that ${startedBy} runs ${occasion ?? 'by itself'}`;
  const detail = risk === 'low' ? change : `${change} (${lowerFirst(reason)})`;
  return { risk: occasion ? risk : worse(risk, 'medium'), detail };
}

/** Hooks and helpers that are new. */
export function newPrograms({ before, after, added, removed, rater }: Comparison): Widening[] {
  const known = new Set(before.grants.filter(isProgram).map(spellingOf));
  const gone = removed.filter(isProgram);
  return added
    .filter(isProgram)
    .filter((grant) => !known.has(spellingOf(grant)))
    .filter((grant) => !isQuietInline(grant, after, rater))
    .map((grant) => {
      const replaced = gone.filter(
        ({ trigger, source, offer }) =>
          trigger === grant.trigger && source.path === grant.source.path && offer === grant.offer,
      );
      const before = replaced.length === 1 ? replaced[0] : undefined;
      return {
        source: grant.source,
        span: grant.span,
        before,
        after: grant,
        ...meaningOf(grant, before, rater.rate(grant)),
        safer: 'read what it runs before you start the agent',
      };
    });
}
