// HARP's core objects: the artifact that describes a held call, and the signed decision on it.
import type { Risk } from '../core/base/risk.ts';
import { canonical } from './canonical.ts';
import {
  type Key,
  fromBase64,
  randomToken,
  seal,
  sha256,
  sign,
  unseal,
  verifies,
} from './crypto.ts';

/** All that the phone shows. */
export interface Payload {
  computer: string;
  folder: string;
  agent: string;
  risk: Risk;
  reason: string;
  /** The reason as a heading and a list, without `trust`. Older readers show `reason`. */
  outline?: { lead: string; items: string[] };
  /** The command that would stop the gate from asking about this. `reason` names it too. */
  trust?: string;
  /** The whole command or diff. */
  text: string;
}

export interface Artifact {
  requestId: string;
  artifactType: 'command.review';
  repoRef: string;
  payload: Payload;
  createdAt: string;
  expiresAt: string;
  artifactHashAlg: 'SHA-256';
  artifactHash: string;
}

export interface Decision extends Pick<
  Artifact,
  'requestId' | 'repoRef' | 'artifactHashAlg' | 'artifactHash' | 'expiresAt'
> {
  decision: 'approve' | 'reject';
  scope: 'once';
  nonce: string;
  sigAlg: 'Ed25519';
  signerKeyId: string;
  signature: string;
}

/** What a phone holds for one computer. */
export interface PhoneKeys {
  box: Key;
  signing: Key;
  signerKeyId: string;
}

/** What ties a decision to one artifact. */
const BINDING_FIELDS = ['requestId', 'repoRef', 'artifactHashAlg', 'artifactHash'] as const;

export const keyIdOf = (publicKey: string): Promise<string> => sha256(fromBase64(publicKey));
const hashOf = (artifact: object): Promise<string> =>
  sha256(canonical({ ...artifact, artifactHash: undefined }));
const signedPart = (decision: object): string => canonical({ ...decision, signature: undefined });

export async function newArtifact(payload: Payload, seconds: number): Promise<Artifact> {
  const now = Date.now();
  const times = {
    createdAt: new Date(now).toISOString(),
    expiresAt: new Date(now + seconds * 1000).toISOString(),
  };
  const artifact = {
    requestId: crypto.randomUUID(),
    artifactType: 'command.review',
    repoRef: await sha256(payload.folder),
    payload,
    ...times,
    artifactHashAlg: 'SHA-256',
  } as const;
  return { ...artifact, artifactHash: await hashOf(artifact) };
}

export const sealArtifact = (key: Key, artifact: Artifact): Promise<string> =>
  seal(key, `artifact ${artifact.requestId}`, artifact);

/**
 * Throws unless the box is the computer's, for this request, and its hash is that of what will be
 * shown.
 */
export async function openArtifact(key: Key, requestId: string, box: string): Promise<Artifact> {
  const artifact = (await unseal(key, `artifact ${requestId}`, box)) as Artifact;
  if (artifact.requestId !== requestId || artifact.artifactHash !== (await hashOf(artifact))) {
    throw new Error('its hash does not match');
  }
  return artifact;
}

export async function decide(
  keys: PhoneKeys,
  { requestId, repoRef, artifactHashAlg, artifactHash, expiresAt }: Artifact,
  decision: Decision['decision'],
): Promise<Decision> {
  const unsigned = {
    requestId,
    repoRef,
    artifactHashAlg,
    artifactHash,
    expiresAt,
    decision,
    scope: 'once',
    nonce: randomToken(16),
    sigAlg: 'Ed25519',
    signerKeyId: keys.signerKeyId,
  } as const;
  return { ...unsigned, signature: await sign(keys.signing, signedPart(unsigned)) };
}

export const sealDecision = (key: Key, requestId: string, decision: Decision): Promise<string> =>
  seal(key, `decision ${requestId}`, decision);

/**
 * Throws unless the box holds a decision that this phone signed, in time, on this very artifact.
 * Each artifact has a random id and is judged once, by the process that made it, so a replayed
 * decision is one for another request.
 */
export async function openDecision(
  key: Key,
  publicKey: string,
  artifact: Artifact,
  box: string,
): Promise<Decision['decision']> {
  const given = (await unseal(key, `decision ${artifact.requestId}`, box).catch(() => {
    throw new Error('it was not sealed by the paired phone for this request');
  })) as Partial<Decision>;
  const isSigned =
    given.sigAlg === 'Ed25519' &&
    given.signerKeyId === (await keyIdOf(publicKey)) &&
    (await verifies(publicKey, given.signature ?? '', signedPart(given)).catch(() => false));
  if (!isSigned) throw new Error('it is not signed by the paired phone');

  const isForArtifact = BINDING_FIELDS.every((field) => given[field] === artifact[field]);
  if (!isForArtifact) throw new Error('it is for another request');

  // A date that does not parse gives NaN, for which no time is in time.
  const deadline = Math.min(Date.parse(given.expiresAt ?? ''), Date.parse(artifact.expiresAt));
  const isInTime = Date.now() <= deadline;
  if (!isInTime) throw new Error('it came too late');

  if (given.scope !== 'once' || (given.decision !== 'approve' && given.decision !== 'reject')) {
    throw new Error('it is of a kind that Grantwatch does not take');
  }
  return given.decision;
}
