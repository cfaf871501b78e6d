import { hazardTable } from './hazard.ts';

const SQL_CLIENTS =
  'psql pgcli mysql mariadb mycli sqlite3 duckdb sqlcmd invoke-sqlcmd clickhouse clickhouse-client cqlsh cockroach snowsql bq turso wrangler sqlplus';
const DESTROYS =
  /(^|[;=]|-[ceq] ?|\S )\s*(?<!['%] ?|explain )(drop\s+(table|database|schema|keyspace|owned|user|role|column)\b|truncate\s+\w|delete\s+from\s+[\w."`]+\s*(;|$|\s-|where\s+(1\s*=\s*1|true)))/im;
const reason = 'Destroys data in a database';

export const databaseHazards = hazardTable([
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
    ],
  },
  {
    id: 'sql-delete-rows',
    risk: 'medium',
    reason: 'Deletes rows in a database',
    program: SQL_CLIENTS,
    script: /(?<!['%]|explain )\bdelete\s+from\b/i,
    examples: [],
  },
  {
    id: 'sql-update-all',
    risk: 'medium',
    reason: 'Changes every row of a table',
    program: SQL_CLIENTS,
    script: /\bupdate\s+\S+\s+set\b(?![^;]*\bwhere\b)/i,
    examples: [],
  },
  {
    id: 'postgres-drop',
    risk: 'high',
    reason,
    program: 'dropdb dropuser pg_dropcluster',
    examples: ['dropdb app'],
  },
  {
    id: 'mysqladmin-drop',
    risk: 'high',
    reason,
    program: 'mysqladmin',
    operand: /^drop$/,
    examples: [],
  },
  {
    id: 'restore-over-data',
    risk: 'high',
    reason,
    program: 'pg_restore mongorestore',
    anyFlag: '--clean -c --drop',
    examples: [],
  },
  {
    id: 'redis-flush',
    risk: 'high',
    reason,
    program: 'redis-cli valkey-cli',
    script: /(?<!\b(get|set|help|keys) )\bflush(all|db)\b/i,
    examples: ['redis-cli FLUSHALL'],
  },
  {
    id: 'redis-delete',
    risk: 'medium',
    reason: 'Deletes keys in a database',
    program: 'redis-cli valkey-cli',
    operand: /^(del|unlink|shutdown)$/i,
    examples: [],
  },
  {
    id: 'mongo-drop',
    risk: 'high',
    reason,
    program: 'mongo mongosh',
    script: /\.(drop\w*\(|(deleteMany|remove)\(\s*(\{\s*\})?\s*\))/,
    examples: ['mongosh app --eval "db.dropDatabase()"'],
  },
  {
    id: 'migration-reset',
    risk: 'high',
    reason,
    program: 'prisma supabase dbmate atlas',
    subcommand: 'migrate reset|db reset|drop|schema clean',
    examples: ['prisma migrate reset --force', 'supabase db reset'],
  },
  {
    id: 'prisma-data-loss',
    risk: 'high',
    reason,
    program: 'prisma',
    anyFlag: '--force-reset --accept-data-loss',
    examples: [],
  },
  {
    id: 'framework-drop-task',
    risk: 'high',
    reason,
    program: 'rails rake sequelize sequelize-cli typeorm mix php artisan',
    operand:
      /^(db:(drop|reset|wipe|purge|schema:load|migrate:(reset|undo:all))(:all)?|migrate:(fresh|reset|refresh)|schema:drop|ecto\.(drop|reset)|doctrine:(database|schema):drop)$/,
    examples: ['rails db:drop', 'rake db:drop', 'php artisan migrate:fresh'],
  },
  {
    id: 'django-flush',
    risk: 'high',
    reason,
    program: 'python django-admin manage.py',
    line: /(^|manage\.py )(flush|reset_db)\b/,
    examples: ['python manage.py flush'],
  },
  {
    id: 'migration-drop-all',
    risk: 'high',
    reason,
    program: 'flyway liquibase alembic dotnet',
    subcommand: 'clean|dropAll|drop-all|downgrade base|ef database drop',
    unlessLine: /^clean( (?!-url)|$)/,
    examples: ['alembic downgrade base'],
  },
  { id: 'flyway-clean', risk: 'high', reason, program: 'flyway', operand: /^clean$/, examples: [] },
  {
    id: 'delete-keys-or-topics',
    risk: 'high',
    reason,
    program: 'etcdctl kafka-topics kafka-topics.sh',
    line: /(^| )(del|--delete)\b/,
    examples: [],
  },
]);
