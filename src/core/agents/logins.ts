// A copy of an agent's login in a project. Nothing of its content is shown, not even in an error.
import { formatOf, jsonc } from '../formats/index.ts';
import { type Node, isString } from '../formats/tree.ts';
import { local } from '../model/folders.ts';
import type { Profile } from '../model/profile.ts';
import type { Machine, SourceKind } from '../model/source.ts';
import { holdsSecret } from '../secrets/detect.ts';

const CREDENTIAL_KEY = /token|key|secret/i;
/** With this home folder, a login's path is the one that it has in a project. */
const AT_ROOT: Machine = { platform: 'linux', home: '/', env: {} };

const lenient = formatOf('json', (text) => ({ root: jsonc.parse(text).root }));

function credentialIn(node: Node): Node | undefined {
  const { key = '' } = node;
  if (isString(node)) return holdsSecret(key, node.value) ? node : undefined;
  return node.children.map(credentialIn).find((found) => found !== undefined);
}

export const loginKind = <R>({ name, logins }: Profile): SourceKind<R> => ({
  format: lenient,
  onFault: 'tolerated',
  isConfidential: true,
  isLogin: true,
  locations: () => logins(AT_ROOT).map((path) => ({ ...local(path.slice(1)), optional: true })),
  mentionsAgents: (text) => CREDENTIAL_KEY.test(text),
  read(root, reading) {
    const credential = credentialIn(root);
    if (credential) reading.secret(credential, `the login of ${name}`);
  },
});
