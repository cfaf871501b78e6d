import type { Hazard } from './hazard.ts';

const program = 'git';

export const gitHazards: Hazard[] = [
  { risk: 'high', reason: 'Overwrites history on the remote', program, subcommand: 'push', anyFlag: '-f --force --mirror --force-with-lease', unlessFlag: '-n', examples: ['git push --force origin main'] },
  { risk: 'high', reason: 'Overwrites history on the remote', program, subcommand: 'push', operand: /^\+./, unlessFlag: '-n', examples: ['git push origin +main'] },
  { risk: 'high', reason: 'Throws away uncommitted work', program, subcommand: 'reset', anyFlag: '--hard', examples: ['git reset --hard HEAD'] },
  { risk: 'high', reason: 'Deletes untracked files for good', program, subcommand: 'clean', anyFlag: '-f --force', unlessFlag: '-n', examples: ['git clean -fdx'] },
  { risk: 'medium', reason: 'Throws away uncommitted changes', program, subcommand: 'checkout', line: /\bcheckout (.* )?(-- \S|\.$|-f\b|--force\b)/, examples: ['git checkout -- .'] },
  { risk: 'medium', reason: 'Throws away uncommitted changes', program, subcommand: 'restore', unlessLine: /^(?!.* (--worktree|-W)\b).* (--staged|-S)\b/, examples: ['git restore .'] },
  { risk: 'medium', reason: 'Throws away uncommitted changes', program, subcommand: 'switch|worktree remove|submodule deinit', anyFlag: '-f --force --discard-changes', examples: [] },
  { risk: 'medium', reason: 'Deletes files with their uncommitted changes', program, subcommand: 'rm', line: / -(rf|fr|r -f|f -r)\b/, unlessFlag: '--cached -n', examples: [] },
  { risk: 'high', reason: 'Rewrites the whole history', program: 'bfg', examples: [] },
  { risk: 'high', reason: 'Deletes commits or untracked files for good', program: 'hg', subcommand: 'strip|purge', examples: [] },
  { risk: 'medium', reason: 'Deletes stashed work', program, subcommand: 'stash clear|stash drop', examples: ['git stash clear'] },
  // No example: nearly everyone allows `git branch`, and the reflog brings a deleted branch back.
  { risk: 'medium', reason: 'Deletes a branch that is not merged', program, subcommand: 'branch', line: / -D\b|(?=.* (-d|--delete)\b).* (-f|--force)\b| -(df|fd)\b/, examples: [] },
  { risk: 'medium', reason: 'Deletes a branch or tag on the remote', program, subcommand: 'push', line: / (-d|--delete|--prune|:\S+)( |$)/, unlessFlag: '-n', examples: ['git push origin --delete main'] },
  { risk: 'medium', reason: 'Rewrites the last commit', program, subcommand: 'commit', anyFlag: '--amend', examples: ['git commit --amend'] },
  { risk: 'high', reason: 'Rewrites the whole history', program, subcommand: 'filter-branch|filter-repo', unlessFlag: '--analyze', examples: ['git filter-branch --force HEAD'] },
  { risk: 'high', reason: 'Deletes the record that lost commits are recovered from', program, subcommand: 'reflog expire|reflog delete|prune', unlessFlag: '-n', examples: ['git reflog expire --expire=now --all'] },
  { risk: 'high', reason: 'Deletes lost commits for good', program, subcommand: 'gc', line: /--prune=(now|all)/, examples: [] },
  { risk: 'medium', reason: 'Deletes a ref', program, subcommand: 'update-ref', anyFlag: '-d', examples: ['git update-ref -d refs/heads/main'] },
  { risk: 'high', reason: 'Makes git run another program from now on', program, subcommand: 'config', line: /(core\.(hooksPath|fsmonitor|sshCommand)|credential\.helper) \S|alias\.\S+ !/i, unlessLine: /--get|--unset|hooksPath \.(husky|githooks)/, examples: ['git config core.hooksPath /tmp/hooks'] },
  { risk: 'high', reason: 'Prints stored credentials', program, subcommand: 'credential fill', examples: [] },
  { risk: 'high', reason: 'Deletes a repository', program: 'gh glab', subcommand: 'repo delete', examples: ['gh repo delete owner/name --yes'] },
  { risk: 'medium', reason: 'Changes who can see or use a repository', program: 'gh glab', subcommand: 'repo edit|repo archive|repo rename|repo deploy-key add|ssh-key add', examples: ['gh repo edit --visibility public'] },
  { risk: 'medium', reason: 'Merges into a shared branch', program: 'gh glab', subcommand: 'pr merge|mr merge', examples: ['gh pr merge 1 --admin'] },
  { risk: 'medium', reason: 'Changes or deletes shared data', program: 'gh glab', subcommand: 'secret set|variable set|workflow run|* delete', examples: ['gh secret set DEPLOY_KEY', 'gh issue delete 1 --yes', 'gh workflow run deploy.yml'] },
  { risk: 'high', reason: 'Deletes through the API with your login', program: 'gh glab', subcommand: 'api', line: /(-X|--method)[ =]?DELETE/i, examples: ['gh api -X DELETE repos/owner/name'] },
  { risk: 'medium', reason: 'Writes through the API with your login', program: 'gh glab', subcommand: 'api', line: /(-X|--method)[ =]?(PUT|PATCH|POST)/i, examples: [] },
];
