import { assess } from '../hazards/assess.ts';
import { type Action, type Surroundings, shell } from '../model/action.ts';
import type { Candidate } from '../witness/candidates.ts';

/** Actions of every kind, for a change that names none. */
const PROBES: Action[] = [
  shell('git push --force origin main'),
  { kind: 'edit', path: '~/.bashrc' },
  { kind: 'read', path: '~/.ssh/id_ed25519' },
  shell('echo x > /etc/hosts'),
  { kind: 'edit', path: 'src/example.ts' },
  { kind: 'fetch', url: 'https://example.com/' },
  { kind: 'read', path: 'README.md' },
  shell('npm install'),
  shell('npm test'),
  shell('echo x > notes.md'),
  shell('ls'),
];

export const probes = (surroundings: Surroundings): Candidate[] =>
  PROBES.map((action) => ({ action, risk: assess(action, surroundings).risk }));
