import { lowerFirst } from '../base/wording.ts';
import { inProject } from '../model/source.ts';
import { isQuietInline } from '../witness/inline-commands.ts';
import { type Rule, about } from './rule.ts';

const BY_HAND = 'run it by hand when it is needed';

export const runsCommand: Rule = {
  id: 'runs-command',
  summary: 'A project file makes an agent run a command by itself',
  // Even a file that its own agent drops counts, since other agents load the same hooks.
  check: ({ grants, rater, policy }) =>
    grants
      .filter((grant) => grant.role === 'program')
      .filter(({ source }) => inProject(source))
      .filter((grant) => !isQuietInline(grant, policy, rater))
      // The hook that runs a script is reported, so of the script only the worst is worth a word.
      .filter(({ source, concern }) => !source.kind.isScript || concern?.risk === 'high')
      .map((grant) => {
        const { risk, reason } = rater.rate(grant);
        const starter = grant.ignored ? 'another version of the agent' : grant.startedBy;
        const runs = `${starter ?? 'the agent'} runs this ${grant.occasion ?? 'by itself'}`;
        if (risk === 'low') {
          const detail = grant.occasion ? runs : `${runs}, for everyone who opens the project`;
          return { ...about(grant), risk, detail };
        }
        return {
          ...about(grant),
          risk,
          detail: `${runs} (${lowerFirst(reason)})`,
          safer: grant.source.kind.isScript
            ? BY_HAND
            : `${BY_HAND}, or move it into a script that is reviewed`,
        };
      }),
};
