// When each high-risk grant was last revoked. A grant is stored only as a hash.
import { shortHash } from '../core/base/hash.ts';
import type { Grant } from '../core/model/grant.ts';
import type { Machine } from '../core/model/source.ts';
import { writePrivateJson } from './atomic-write.ts';
import { UserError } from './errors.ts';
import { stateFolder } from './machine.ts';
import { readText } from './text-file.ts';

/** By the path of the source, then by the grant's hash. */
type Times = Record<string, Record<string, string> | undefined>;

const VERSION = 1;

function parseTimes(text: string): Times | undefined {
  try {
    const { version, files } = JSON.parse(text) as { version: number; files?: Times | null };
    return version === VERSION && files ? files : undefined;
  } catch {
    return undefined;
  }
}

export class RevocationLog {
  private readonly path: string;
  private readonly times: Times = {};
  /** Why the stored file cannot be used. */
  readonly fault?: string;

  constructor(machine: Machine) {
    this.path = `${stateFolder(machine)}/revoked.json`;
    const content = readText(this.path);
    if (!content) return;

    const times = parseTimes(content.text);
    if (times) this.times = times;
    else this.fault = `${this.path} is damaged, or is from a newer Grantwatch.`;
  }

  mentions(path: string): boolean {
    return this.times[path] !== undefined;
  }

  timeOf({ source, identity }: Grant): string | undefined {
    return this.times[source.path]?.[shortHash(identity)];
  }

  add(grants: readonly Grant[]): void {
    if (this.fault) throw new UserError(this.fault);
    const now = new Date().toISOString();
    for (const { source, identity } of grants) {
      this.times[source.path] = { ...this.times[source.path], [shortHash(identity)]: now };
    }
    writePrivateJson(this.path, { version: VERSION, files: this.times });
  }
}
