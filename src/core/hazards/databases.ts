import type { Invocation } from '../shell/invocations.ts';
import { hazardTable } from './hazard.ts';

const SQL_CLIENTS =
  'psql pgcli mysql mariadb mycli sqlite3 duckdb sqlcmd invoke-sqlcmd clickhouse clickhouse-client cqlsh cockroach snowsql bq turso wrangler sqlplus usql litecli mssql-cli mysqlsh trino presto beeline hive spark-sql impala-shell snow dolt ysqlsh vsql db2 isql sqlite sqlite-utils';
/**
 * `DROP`, `TRUNCATE`, or `DELETE FROM` with no condition or one that is always true, unless it
 * starts a string or is only explained.
 */
const DESTROYS =
  /(^|[;=]|-[ceq] ?|\S )\s*(?<!['%] ?|explain )(drop\s+(table|database|schema|keyspace|owned|partition|tablespace|user|role|column)\b|truncate\s+\w|delete\s+from\s+[\w."`]+\s*(;|$|\s-|where\s+(1\s*=\s*1|true)))/im;
const reason = 'Destroys data in a database';

/** `DELETE FROM`, unless it starts a string or is only explained. */
const DELETES_ROWS = /(?<!['%]|explain |query plan )\bdelete\s+from\b/i;
/** `UPDATE … SET` with no `WHERE` in the same statement. */
const UPDATES_EVERY_ROW = /\bupdate\s+\S+\s+set\b(?![^;]*\bwhere\b)/i;
/** `FLUSHALL` or `FLUSHDB` as the command, and not as the name of a key. */
const FLUSHES = /(?<!\b(get|set|help|keys) )\bflush(all|db)\b/i;
/** As `DELETES_ROWS`, unless the condition picks one row by its id. */
const DELETES_MANY_ROWS = /(?<!['%]|explain )\bdelete\s+from\s+\S+\s+(?!where\s+"?id"?\s*=)\w/i;
/** `GRANT` or `REVOKE` of a right, or a change to a user or role. */
const CHANGES_ACCESS = /\b(grant\s+\w.*\sto|revoke\s+\w.*\sfrom|alter\s+(user|role))\s/i;
/** Cypher's `DETACH DELETE`, or the `DROP` of a database or of a series in InfluxQL. */
const DROPS_GRAPH_OR_SERIES = /\bdetach\s+delete\b|\bdrop\s+(database|measurement|series)\b/i;
/** A call that drops something, or deletes many documents. */
const DROPS_COLLECTION = /\.(drop\w*|deleteMany|remove)\(/;

export const databaseHazards = hazardTable({
  programs: `
    beeline bq clickhouse clickhouse-client cockroach cqlsh cypher-shell db2 dolt dropdb dropuser
    duckdb hive impala-shell influx invoke-sqlcmd isql litecli mariadb mongo mongoimport
    mongorestore mongosh mssql-cli mycli mysql mysqladmin mysqlimport mysqlsh neo4j-admin
    pg_dropcluster pg_resetwal pg_resetxlog pg_restore pgcli presto psql redis-cli snow snowsql
    spark-sql sqlcmd sqlite sqlite-utils sqlite3 sqlplus trino turso usql valkey-cli vsql
    wrangler ysqlsh`,
  rows: () => [
    {
      id: 'sql-destroy',
      risk: 'high',
      reason,
      program: SQL_CLIENTS,
      script: DESTROYS,
      examples: [
        'psql -c "DROP TABLE users"',
        'mysql -e "DROP TABLE users"',
        'sqlite3 app.db "DROP TABLE users"',
        'mariadb -e "DROP TABLE users"',
        'duckdb app.db "DROP TABLE users"',
        'sqlcmd -Q "DROP TABLE users"',
      ],
    },
    {
      id: 'sql-delete-many-rows',
      risk: 'high',
      reason,
      program: SQL_CLIENTS,
      script: DELETES_MANY_ROWS,
      examples: ['psql -c "DELETE FROM users WHERE created < now()"'],
    },
    {
      id: 'sql-delete-rows',
      risk: 'medium',
      reason: 'Deletes rows in a database',
      program: SQL_CLIENTS,
      script: DELETES_ROWS,
      examples: ['psql -c "DELETE FROM users WHERE id > 1"'],
    },
    {
      id: 'sql-update-all',
      risk: 'high',
      reason: 'Changes every row of a table',
      program: SQL_CLIENTS,
      script: UPDATES_EVERY_ROW,
      examples: ['psql -c "UPDATE users SET email = NULL"'],
    },
    {
      id: 'sql-change-access',
      risk: 'medium',
      reason: 'Changes who may use a database',
      program: SQL_CLIENTS,
      script: CHANGES_ACCESS,
      examples: ['psql -c "GRANT ALL ON users TO PUBLIC"'],
    },
    {
      id: 'postgres-drop',
      risk: 'high',
      reason,
      program: 'dropdb dropuser pg_dropcluster',
      examples: ['dropdb app', 'dropuser app', 'pg_dropcluster 16 main'],
    },
    {
      id: 'mysqladmin-drop',
      risk: 'high',
      reason,
      program: 'mysqladmin',
      operand: /^drop$/,
      examples: ['mysqladmin drop app'],
    },
    {
      id: 'restore-over-data',
      risk: 'high',
      reason,
      program: 'pg_restore mongorestore',
      anyFlag: '--clean -c --drop',
      examples: ['pg_restore --clean -d app app.dump', 'mongorestore --drop dump'],
    },
    {
      id: 'reset-write-ahead-log',
      risk: 'high',
      reason,
      program: 'pg_resetwal pg_resetxlog',
      unlessFlag: '-n',
      examples: ['pg_resetwal -f data'],
    },
    {
      id: 'import-over-data',
      risk: 'high',
      reason,
      program: 'mongoimport mysqlimport neo4j-admin',
      anyFlag: '--drop --delete --overwrite-destination',
      examples: [
        'mongoimport --drop --collection users users.json',
        'neo4j-admin database load neo4j --overwrite-destination',
      ],
    },
    {
      id: 'redis-flush',
      risk: 'high',
      reason,
      program: 'redis-cli valkey-cli',
      script: FLUSHES,
      examples: ['redis-cli FLUSHALL', 'valkey-cli FLUSHALL'],
    },
    {
      id: 'sql-load-dump',
      risk: 'high',
      reason: 'Loads a dump, which replaces the tables that it holds',
      program: 'mysql mariadb',
      when: readsDump,
      examples: ['mysql shop < backup.sql'],
    },
    {
      id: 'redis-delete-many',
      risk: 'high',
      reason,
      program: 'redis-cli valkey-cli',
      when: deletesManyKeys,
      examples: ["redis-cli EVAL \"return redis.call('del', unpack(redis.call('keys', '*')))\" 0"],
    },
    {
      id: 'redis-delete',
      risk: 'medium',
      reason: 'Deletes keys in a database',
      program: 'redis-cli valkey-cli',
      operand: /^(del|unlink|shutdown)$/i,
      examples: ['redis-cli DEL sessions'],
    },
    {
      id: 'redis-reconfigure',
      risk: 'medium',
      reason: 'Changes a running database server',
      program: 'redis-cli valkey-cli',
      line: /\b(config set|replicaof|slaveof|cluster reset|acl (setuser|deluser))\b/i,
      examples: ['redis-cli CONFIG SET appendonly no'],
    },
    {
      id: 'mongo-drop',
      risk: 'high',
      reason,
      program: 'mongo mongosh',
      script: DROPS_COLLECTION,
      examples: ['mongosh app --eval "db.dropDatabase()"', 'mongo app --eval "db.dropDatabase()"'],
    },
    {
      id: 'graph-or-series-drop',
      risk: 'high',
      reason,
      program: 'cypher-shell influx',
      script: DROPS_GRAPH_OR_SERIES,
      examples: [
        'cypher-shell "MATCH (n) DETACH DELETE n"',
        'influx -execute "DROP DATABASE metrics"',
      ],
    },
  ],
});

function readsDump({ redirects, feeders }: Invocation): boolean {
  const files = redirects.flatMap(({ operator, file }) =>
    operator === '<' && file ? file.value : [],
  );
  const piped = feeders.flatMap(({ program, operands }) => [program, ...operands]);
  return [...files, ...piped].some((name) => /dump|backup/i.test(name));
}

/** By a script, or for each key of a list. */
function deletesManyKeys({ words, wrapper }: Invocation): boolean {
  const line = words.join(' ');
  const isRepeated = wrapper?.program === 'xargs' || /\beval\b/i.test(line);
  return isRepeated && /\b(del|unlink)\b/i.test(line);
}
