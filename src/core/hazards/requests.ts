import { hasFlag, valuesOfFlags } from '../shell/arguments.ts';
import type { Invocation } from '../shell/invocations.ts';
import { hazardTable } from './hazard.ts';

const LOOPBACK = /localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]/;
/** The usual ports of Elasticsearch, CouchDB, InfluxDB, Consul and their like. */
const DATA_STORE_PORT = /:(9200|5984|8086|6333|8983|8500|8200|2379|15672)\b/;
/** A URL whose last part is a verb for deleting, such as `_delete_by_query` or `purge_cache`. */
const DELETING_URL = /[^/]\/_?(delete|destroy|purge|drop|wipe|truncate|flushall)\w*\/?(\?|$)/i;
/** A webhook, which posts a message or starts a job. */
const WEBHOOK = /\/\/hooks\.|\/(webhooks?|build_hooks|dispatches)(\/|$)|^\$\{?\w*WEBHOOK/;

export const requestHazards = hazardTable({
  programs: 'curl wget',
  rows: () => [
    {
      id: 'http-delete',
      risk: 'high',
      reason: 'Deletes something on another system',
      program: 'curl wget',
      when: (invocation) => methodOf(invocation) === 'DELETE' && reachesRealData(invocation),
      examples: [
        'curl -X DELETE https://example.com/users/1',
        'wget --method=DELETE https://example.com/users/1',
      ],
    },
    {
      id: 'http-deleting-endpoint',
      risk: 'high',
      reason: 'Deletes something on another system',
      program: 'curl',
      operand: DELETING_URL,
      when: (invocation) => isPost(invocation) && reachesRealData(invocation),
      examples: ['curl -X POST https://example.com/orders/_delete_by_query -d @query.json'],
    },
    {
      id: 'http-change',
      risk: 'medium',
      reason: 'Changes something on another system',
      program: 'curl',
      when: changesOtherSystem,
      examples: ['curl -X PUT https://example.com/users/1'],
    },
  ],
});

/** The HTTP method that a flag names, in upper case. */
export function methodOf(invocation: Invocation): string | undefined {
  return valuesOfFlags(invocation, '-X', '--request', '--method').at(-1)?.toUpperCase();
}

/** A POST alone tells nothing, since searches and queries are sent so too. */
function changesOtherSystem(invocation: Invocation): boolean {
  const { operands } = invocation;
  if (operands.some((url) => LOOPBACK.test(url))) return false;
  if (isPost(invocation) && operands.some((url) => WEBHOOK.test(url))) return true;

  const method = methodOf(invocation);
  const isRemote = operands.some((url) => url.startsWith('https://'));
  return isRemote && (method === 'PUT' || method === 'PATCH');
}

function isPost(invocation: Invocation): boolean {
  return methodOf(invocation) === 'POST' || hasFlag(invocation, '-d', '--data', '--json');
}

/** A server on this machine is most often the one being developed, unless it is a data store. */
function reachesRealData({ operands }: Invocation): boolean {
  const target = operands.join(' ');
  return !LOOPBACK.test(target) || DATA_STORE_PORT.test(target);
}
