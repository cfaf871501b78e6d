import { below, contains, resolve } from '../../base/paths.ts';
import { globTest } from '../../matching/glob.ts';
import type { Context } from '../../model/agent.ts';
import type { Grant, SwitchGrant } from '../../model/grant.ts';
import type { Live } from '../merging.ts';
import { type CodexRule, SANDBOX } from './config.ts';

const PROTECTED = /^\.(git|codex|agents|aws)(\/|$)/;

interface Area {
  path: string;
  access: string;
  because: Grant[];
  matches(path: string): boolean;
}

/** What sandboxed commands and edits can reach. */
export class Sandbox {
  readonly mode: string;
  readonly because: Grant[];
  /** The grants that open the network, if it is open. */
  readonly network?: Grant[];
  private readonly areas: Area[] = [];

  constructor(
    rules: readonly Live<CodexRule>[],
    switches: ReadonlyMap<string, SwitchGrant>,
    context: Context,
  ) {
    const chosen = switches.get(SANDBOX.key);
    const profiles: string[] = [];
    let mode = String(chosen?.value ?? SANDBOX.unset);
    this.because = chosen ? [chosen] : [];
    while (!SANDBOX.order.includes(mode) && !profiles.includes(mode)) {
      profiles.push(mode);
      const parent = switches.get(`permissions.${mode}.extends`);
      if (parent) this.because.push(parent);
      mode = String(parent?.value ?? 'read-only');
    }
    this.mode = mode;

    const usesTable = mode === 'workspace-write' && chosen?.node.key !== 'default_permissions';
    const add = (written: string, access: string, because: Grant[]): void => {
      const path = resolve(written, context);
      const glob = path.includes('*') ? globTest(path) : undefined;
      this.areas.push({
        path,
        access,
        because,
        matches: (other) => glob?.test(other) ?? contains(path, other),
      });
    };
    if (mode === 'workspace-write') {
      add('.', 'write', this.because);
      if (switches.get('sandbox_workspace_write.exclude_slash_tmp')?.value !== true) {
        add('/tmp', 'write', this.because);
      }
    }
    for (const grant of rules) {
      if (grant.rule.type === 'root' && usesTable) add(grant.rule.path, 'write', [grant]);
      if (grant.rule.type === 'access' && profiles.includes(grant.rule.profile)) {
        add(grant.rule.path, grant.rule.access, [grant]);
      }
    }
    const keys = usesTable
      ? ['sandbox_workspace_write.network_access']
      : profiles.map((name) => `permissions.${name}.network.enabled`);
    const opener = keys.map((key) => switches.get(key)).find(Boolean);
    this.network = this.isOff ? this.because : opener?.value === true ? [opener] : undefined;
  }

  get isOff(): boolean {
    return this.mode === 'danger-full-access';
  }

  /** With hidden paths, no command may leave the sandbox. */
  get hidesPaths(): boolean {
    return this.areas.some(({ access }) => access !== 'read' && access !== 'write');
  }

  /** The most specific entry decides, but that nothing reopens a hidden glob, and only a write a hidden folder. */
  accessTo(path: string): {
    access: 'deny' | 'read' | 'write';
    because: Grant[];
    isProtected?: boolean;
  } {
    if (this.isOff) return { access: 'write', because: this.because };
    const matching = this.areas.filter((area) => area.matches(path));
    const area =
      matching.find(
        (each) =>
          each.access === 'deny' &&
          (each.path.includes('*') ||
            !matching.some(
              ({ access, path: inner }) => access === 'write' && contains(each.path, inner),
            )),
      ) ?? matching.sort((a, b) => a.path.length - b.path.length).at(-1);
    if (!area) return { access: 'read', because: this.because };
    if (area.access !== 'write') {
      return { access: area.access === 'read' ? 'read' : 'deny', because: area.because };
    }
    return PROTECTED.test(below(area.path, path) ?? '')
      ? { access: 'read', because: [], isProtected: true }
      : { access: 'write', because: area.because };
  }
}
