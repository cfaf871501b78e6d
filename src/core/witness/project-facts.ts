// What a project's own files say about the tools that it uses.
import { isFields } from '../calls/call.ts';
import { parseJson } from '../calls/json.ts';
import type { Context } from '../model/agent.ts';

const PYTHON_FILES = [
  'pyproject.toml',
  'requirements.txt',
  'requirements-dev.txt',
  'setup.cfg',
  'tox.ini',
];

export class ProjectFacts {
  private readonly manifest: unknown;

  constructor(private readonly context: Context) {
    this.manifest = parseJson(this.textOf('package.json') ?? '');
  }

  has(...names: string[]): boolean {
    return names.some((name) => this.textOf(name) !== undefined);
  }

  /** The scripts of `package.json`, by name. Undefined where there is no such file to go by. */
  get scripts(): [name: string, command: string][] | undefined {
    if (!isFields(this.manifest)) return undefined;
    return Object.entries(this.table('scripts')).map(([name, command]) => [name, String(command)]);
  }

  hasPackage(name: string): boolean {
    return name in this.table('devDependencies') || name in this.table('dependencies');
  }

  hasPythonPackage(name: string): boolean {
    const word = new RegExp(`\\b${name}\\b`, 'i');
    return PYTHON_FILES.some((file) => word.test(this.textOf(file) ?? ''));
  }

  get isPython(): boolean {
    return this.has(...PYTHON_FILES);
  }

  /** The names that start a line and end in a colon, as the targets of a Makefile do. */
  targetsOf(...names: string[]): string[] {
    const text = names.map((name) => this.textOf(name) ?? '').join('\n');
    return text.match(/^[a-z][\w-]*(?=:(?!=))/gm) ?? [];
  }

  private table(key: string): Record<string, unknown> {
    const table = isFields(this.manifest) ? this.manifest[key] : undefined;
    return isFields(table) ? table : {};
  }

  private textOf(name: string): string | undefined {
    return this.context.file(`${this.context.folder}/${name}`);
  }
}
