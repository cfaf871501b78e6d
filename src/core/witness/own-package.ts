import { isFields } from '../calls/call.ts';
import { parseJson } from '../calls/json.ts';
import type { Package } from '../hazards/server-packages.ts';
import type { Context } from '../model/agent.ts';

/** Whether the repository publishes the package itself. */
export function isOwnPackage({ ecosystem, name }: Package, context: Context): boolean {
  if (ecosystem !== 'npm') return false;
  const manifest = parseJson(context.file(`${context.repository}/package.json`) ?? '');
  return isFields(manifest) && manifest.name === name && manifest.private !== true;
}
