import { below, contains, resolve } from '../../base/paths.ts';
import { globTest } from '../../matching/glob.ts';
import type { Context } from '../../model/agent.ts';
import type { Grant, SwitchGrant } from '../../model/grant.ts';
import type { Live } from '../merging.ts';
import type { CodexRule } from './config.ts';
import { SANDBOX } from './switches.ts';

/** Folders that stay read-only at the top of a writable one. */
const PROTECTED = /^\.(git|codex|agents|aws)(\/|$)/;

interface Area {
  path: string;
  access: string;
  because: Grant[];
  matches(path: string): boolean;
}

interface Access {
  access: 'deny' | 'read' | 'write';
  because: Grant[];
  isProtected?: boolean;
}

type Switches = ReadonlyMap<string, SwitchGrant>;

/** The sandbox mode, and the permission profiles that lead to it. */
interface Choice {
  mode: string;
  because: Grant[];
  /** The chosen profile first, then each that it extends. */
  profiles: string[];
  /** [sandbox_workspace_write] applies. */
  usesTable: boolean;
}

function choiceOf(switches: Switches): Choice {
  const chosen = switches.get(SANDBOX.key);
  const because = chosen ? [chosen] : [];
  const profiles: string[] = [];
  let mode = String(chosen?.value ?? SANDBOX.unset);
  while (!SANDBOX.order.includes(mode) && !profiles.includes(mode)) {
    profiles.push(mode);
    const parent = switches.get(`permissions.${mode}.extends`);
    if (parent) because.push(parent);
    mode = String(parent?.value ?? 'read-only');
  }

  const usesTable = mode === 'workspace-write' && chosen?.node.key !== 'default_permissions';
  return { mode, because, profiles, usesTable };
}

function areasOf(
  { mode, because, profiles, usesTable }: Choice,
  rules: readonly Live<CodexRule>[],
  switches: Switches,
  context: Context,
): Area[] {
  const areas: Area[] = [];
  const add = (written: string, access: string, grants: Grant[]): void => {
    const path = resolve(written, context);
    const glob = path.includes('*') ? globTest(path) : undefined;
    const matches = (other: string): boolean => glob?.test(other) ?? contains(path, other);
    areas.push({ path, access, because: grants, matches });
  };

  const isWritableRoot = ({ profile }: { profile?: string }): boolean =>
    profile === undefined ? usesTable : mode === 'workspace-write' && profiles.includes(profile);

  if (mode === 'workspace-write') {
    add('.', 'write', because);
    const excludesTmp = switches.get('sandbox_workspace_write.exclude_slash_tmp')?.value === true;
    if (!excludesTmp) add('/tmp', 'write', because);
  }
  for (const grant of rules) {
    const { rule } = grant;
    if (rule.type === 'root' && isWritableRoot(rule)) add(rule.path, 'write', [grant]);
    if (rule.type === 'access' && profiles.includes(rule.profile)) {
      add(rule.path, rule.access, [grant]);
    }
  }
  return areas;
}

function networkOpeners({ profiles, usesTable }: Choice, switches: Switches): Grant[] | undefined {
  const keys = usesTable
    ? ['sandbox_workspace_write.network_access']
    : profiles.map((name) => `permissions.${name}.network.enabled`);
  const nearest = keys.map((key) => switches.get(key)).find(Boolean);
  return nearest?.value === true ? [nearest] : undefined;
}

/** The most specific decides, but nothing reopens a hidden glob, and only a write a folder. */
function decidingArea(matching: Area[]): Area | undefined {
  const isReopened = ({ path }: Area): boolean =>
    !path.includes('*') &&
    matching.some((inner) => inner.access === 'write' && contains(path, inner.path));
  const hidden = matching.find((area) => area.access === 'deny' && !isReopened(area));
  return hidden ?? matching.sort((a, b) => a.path.length - b.path.length).at(-1);
}

/** What sandboxed commands and edits can reach. */
export class Sandbox {
  readonly mode: string;
  readonly because: Grant[];
  /** The grants that open the network, if it is open. */
  readonly network?: Grant[];
  private readonly areas: Area[];

  constructor(rules: readonly Live<CodexRule>[], switches: Switches, context: Context) {
    const choice = choiceOf(switches);
    this.mode = choice.mode;
    this.because = choice.because;
    this.areas = areasOf(choice, rules, switches, context);
    this.network = this.isOff ? choice.because : networkOpeners(choice, switches);
  }

  get isOff(): boolean {
    return this.mode === 'danger-full-access';
  }

  /** With hidden paths, no command may leave the sandbox. */
  get hidesPaths(): boolean {
    return this.areas.some(({ access }) => access !== 'read' && access !== 'write');
  }

  accessTo(path: string): Access {
    if (this.isOff) return { access: 'write', because: this.because };

    const area = decidingArea(this.areas.filter((each) => each.matches(path)));
    if (!area) return { access: 'read', because: this.because };
    if (area.access !== 'write') {
      return { access: area.access === 'read' ? 'read' : 'deny', because: area.because };
    }
    return PROTECTED.test(below(area.path, path) ?? '')
      ? { access: 'read', because: [], isProtected: true }
      : { access: 'write', because: area.because };
  }
}
