// Finds the secrets in a command, rule or URL. Each kind of sign has its own file.
import { addColumnSecrets } from './columns.ts';
import { addSecretsInContext } from './context.ts';
import { addFedSecrets } from './input.ts';
import { isLiteral } from './literals.ts';
import { addNamedSecrets } from './named.ts';
import { isSecretName } from './names.ts';
import { addOddWords } from './odd-words.ts';
import { addOperands } from './operands.ts';
import { addProgramSecrets } from './programs.ts';
import { addShapedSecrets } from './shapes.ts';
import type { Secret } from './values.ts';

const MAX_SEARCHED = 100_000;

/** All that must be hidden, in order. The spans may overlap. */
export function findSuspects(text: string): Secret[] {
  const secrets: Secret[] = [];
  addNamedSecrets(secrets, text);
  addFedSecrets(secrets, text);
  addProgramSecrets(secrets, text);
  addColumnSecrets(secrets, text);
  addShapedSecrets(secrets, text);
  addSecretsInContext(secrets, text);
  addOperands(secrets, text);
  addOddWords(secrets, text);
  return secrets.sort((a, b) => a.start - b.start);
}

/** The literal credentials that are sure enough for a finding, in order. */
export const findSecrets = (text: string): Secret[] =>
  findSuspects(text).filter(({ isDoubtful }) => !isDoubtful);

/**
 * Whether a named value, such as a member of `env` or `headers`, is a literal credential. It is
 * never shown, so its start will do.
 */
export const holdsSecret = (name: string, value: string): boolean =>
  (isSecretName(name, value) && isLiteral(value)) ||
  findSecrets(value.slice(0, MAX_SEARCHED)).length > 0;
