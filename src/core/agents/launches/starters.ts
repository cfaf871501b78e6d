// The events by which someone without write access can make a workflow's step run.
import { type Node, valuesOf } from '../../formats/tree.ts';
import { type Occasion, mayHold } from './conditions.ts';

/** A step, with what it stands in. */
export interface Step {
  workflow: Node;
  job: Node;
  node: Node;
}

export interface Trigger {
  event: string;
  node: Node;
}

/** These run with the repository's secrets. `pull_request` gives a fork's run none. */
const OPEN_EVENT =
  /^(issues|issue_comment|discussion(_comment)?|pull_request_(target|review|review_comment))$/;
/** The activities that take no rights in the repository. */
const OPEN_ACTION =
  /^(opened|reopened|edited|created|submitted|synchronize|ready_for_review|closed|deleted)$/;
/** One merged fix of a typo makes a contributor. */
const STRANGERS = ['none', 'contributor'];
/** A step that looks up the actor's rights, by the API or by an action made for it. */
const CHECKS_ACTOR =
  /getCollaboratorPermissionLevel|collaborators\/.*\/permission|check(Collaborator|Membership)|getMembershipForUser|\/memberships?\/|author_association|(user|actor|has|write)-(permission|teams)|check[-_](team[-_])?membership/i;

export function openTriggers(step: Step): Trigger[] {
  const on = step.workflow.get('on');
  const triggers = (on?.kind === 'object' ? on.children : (on?.strings ?? [])).map((node) => ({
    event: (on?.kind === 'object' ? node.key : node.string) ?? '',
    node,
  }));
  return triggers.filter((trigger) => occasionsOf(trigger).some((each) => reaches(step, each)));
}

function occasionsOf({ event, node }: Trigger): Occasion[] {
  if (!OPEN_EVENT.test(event)) return [];
  const types = node.get('types');
  const usual = ['opened', 'created', 'submitted', 'edited', 'synchronize'];
  const actions = (types ? valuesOf(types) : usual).filter((type) => OPEN_ACTION.test(type));
  return actions.flatMap((action) =>
    STRANGERS.map((association) => ({ event, action, association })),
  );
}

function passes(holder: Node, occasion: Occasion): boolean {
  const condition = holder.get('if')?.value;
  return condition === undefined || mayHold(String(condition), occasion);
}

/** Its own `if` is left out, which is evaluated. */
const checksActor = (step: Node): boolean =>
  ['uses', 'run', 'with', 'env'].some((key) =>
    CHECKS_ACTOR.test(JSON.stringify(step.get(key)?.plain() ?? '')),
  );

function reaches({ workflow, job, node }: Step, occasion: Occasion): boolean {
  const steps = job.get('steps')?.items ?? [];
  if (steps.slice(0, steps.indexOf(node)).some(checksActor)) return false;
  return passes(node, occasion) && jobRuns(job, workflow, occasion, new Set());
}

/** A job is skipped with any that it needs. `seen` holds those that are judged already. */
function jobRuns(job: Node, workflow: Node, occasion: Occasion, seen: Set<Node>): boolean {
  if (seen.has(job)) return true;
  seen.add(job);
  if (!passes(job, occasion)) return false;

  const condition = job.get('if')?.string ?? '';
  const runsAnyway = /always\(|cancelled\(/.test(condition) && !condition.includes('needs.');
  const needed = valuesOf(job.get('needs')).flatMap((name) => workflow.get('jobs', name) ?? []);
  return (
    runsAnyway ||
    needed.every(
      (other) =>
        !other.get('steps')?.items.some(checksActor) && jobRuns(other, workflow, occasion, seen),
    )
  );
}
