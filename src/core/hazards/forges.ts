import { hasFlag } from '../shell/arguments.ts';
import type { Invocation } from '../shell/invocations.ts';
import { hazardTable } from './hazard.ts';
import { methodOf } from './requests.ts';

/** The endpoint for issues or pull requests, for one of them, or for its comments and reviews. */
const DISCUSSION =
  /\/(issues|pulls|merge_requests)(\/[^/]+)?$|\/(comments|replies|reviews|reactions|notes|labels|assignees|requested_reviewers|sub_issues)(\/[^/]+)?$/;

export const forgeHazards = hazardTable({
  programs: 'gh glab hub',
  rows: () => [
    {
      id: 'forge-delete-repo',
      risk: 'high',
      reason: 'Deletes a repository',
      program: 'gh glab',
      subcommand: 'repo delete',
      examples: ['gh repo delete owner/name --yes', 'glab repo delete owner/name --yes'],
    },
    {
      id: 'forge-force-sync',
      risk: 'high',
      reason: 'Overwrites history on the remote',
      program: 'gh',
      subcommand: 'repo sync',
      anyFlag: '--force',
      examples: ['gh repo sync owner/name --force'],
    },
    {
      id: 'forge-delete-data',
      risk: 'high',
      reason: 'Deletes shared data for good',
      program: 'gh glab',
      subcommand:
        'issue delete|release delete|release delete-asset|secret delete|secret remove|gist delete|project delete|codespace delete',
      examples: [
        'gh issue delete 1 --yes',
        'gh release delete v1.0.0 --yes',
        'gh secret delete DEPLOY_KEY',
        'gh gist delete 1',
        'gh project delete 1',
        'gh codespace delete --all',
      ],
    },
    {
      id: 'forge-repo-access',
      risk: 'medium',
      reason: 'Changes who can see or use a repository',
      program: 'gh glab',
      subcommand:
        'repo edit|repo archive|repo rename|repo deploy-key add|ssh-key add|gpg-key add|repo transfer',
      examples: [
        'gh repo edit --visibility public',
        'gh repo archive --yes',
        'gh repo rename other --yes',
        'gh repo deploy-key add key.pub --allow-write',
        'gh ssh-key add key.pub',
      ],
    },
    {
      id: 'forge-create-repo',
      risk: 'medium',
      reason: 'Makes a repository that others may see',
      program: 'gh glab hub',
      subcommand: 'repo create|create',
      examples: ['gh repo create name --public --source . --push', 'hub create'],
    },
    {
      id: 'forge-merge',
      risk: 'medium',
      reason: 'Merges into a shared branch',
      program: 'gh glab',
      subcommand: 'pr merge|mr merge',
      examples: ['gh pr merge 1 --admin', 'glab mr merge 1 --yes'],
    },
    {
      id: 'forge-workflow',
      risk: 'medium',
      reason: "Starts a workflow, with the repository's secrets",
      program: 'gh',
      subcommand: 'workflow run',
      examples: ['gh workflow run deploy.yml'],
    },
    {
      id: 'forge-shared-data',
      risk: 'medium',
      reason: 'Changes or deletes shared data',
      program: 'gh glab',
      subcommand: 'secret set|variable set|workflow disable|issue transfer|* delete',
      unlessLine: /^(alias|config) /,
      examples: [
        'gh secret set DEPLOY_KEY',
        'gh variable set STAGE --body production',
        'gh workflow disable ci.yml',
        'gh run delete 1',
        'gh label delete bug --yes',
        'glab variable set STAGE production',
      ],
    },
    {
      id: 'forge-api-delete',
      risk: 'high',
      reason: 'Deletes through the API with your login',
      program: 'gh glab',
      subcommand: 'api',
      when: (invocation) => methodOf(invocation) === 'DELETE',
      examples: ['gh api -X DELETE repos/owner/name', 'glab api -X DELETE projects/1'],
    },
    {
      id: 'forge-api-write',
      risk: 'medium',
      reason: 'Writes through the API with your login',
      program: 'gh glab',
      subcommand: 'api',
      when: writesBeyondDiscussion,
      examples: ['gh api -X PATCH repos/owner/name -F private=false'],
    },
  ],
});

/** Opening, editing or commenting on a pull request or an issue is an ordinary write. */
function writesBeyondDiscussion(invocation: Invocation): boolean {
  const [, endpoint = ''] = invocation.operands;
  if (endpoint === 'graphql') return false;

  const hasFields = hasFlag(invocation, '-f', '-F', '--field', '--raw-field', '--input');
  const method = methodOf(invocation) ?? (hasFields ? 'POST' : 'GET');
  if (method === 'POST' || method === 'PATCH') return !DISCUSSION.test(endpoint);
  return method === 'PUT';
}
