import { hazardTable } from './hazard.ts';

const SQL_CLIENTS =
  'psql pgcli mysql mariadb mycli sqlite3 duckdb sqlcmd invoke-sqlcmd clickhouse clickhouse-client cqlsh cockroach snowsql bq turso wrangler sqlplus';
/**
 * `DROP`, `TRUNCATE`, or `DELETE FROM` with no condition or one that is always true, unless it
 * starts a string or is only explained.
 */
const DESTROYS =
  /(^|[;=]|-[ceq] ?|\S )\s*(?<!['%] ?|explain )(drop\s+(table|database|schema|keyspace|owned|user|role|column)\b|truncate\s+\w|delete\s+from\s+[\w."`]+\s*(;|$|\s-|where\s+(1\s*=\s*1|true)))/im;
const reason = 'Destroys data in a database';

/** `DELETE FROM`, unless it starts a string or is only explained. */
const DELETES_ROWS = /(?<!['%]|explain )\bdelete\s+from\b/i;
/** `UPDATE … SET` with no `WHERE` in the same statement. */
const UPDATES_EVERY_ROW = /\bupdate\s+\S+\s+set\b(?![^;]*\bwhere\b)/i;
/** `FLUSHALL` or `FLUSHDB` as the command, and not as the name of a key. */
const FLUSHES = /(?<!\b(get|set|help|keys) )\bflush(all|db)\b/i;
/** A call of `drop…()`, or of `deleteMany` or `remove` with no filter. */
const DROPS_COLLECTION = /\.(drop\w*\(|(deleteMany|remove)\(\s*(\{\s*\})?\s*\))/;
/** The tasks of Rails, Sequelize, Laravel, TypeORM, Ecto and Doctrine that empty a database. */
const DROP_TASK =
  /^(db:(drop|reset|wipe|purge|schema:load|migrate:(reset|undo:all))(:all)?|migrate:(fresh|reset|refresh)|schema:drop|ecto\.(drop|reset)|doctrine:(database|schema):drop)$/;

export const databaseHazards = hazardTable({
  programs: `
    alembic artisan atlas bq clickhouse clickhouse-client cockroach cqlsh dbmate django-admin
    dotnet dropdb dropuser duckdb etcdctl flyway invoke-sqlcmd kafka-topics kafka-topics.sh
    liquibase manage.py mariadb mix mongo mongorestore mongosh mycli mysql mysqladmin
    pg_dropcluster pg_restore pgcli php prisma psql python rails rake redis-cli sequelize
    sequelize-cli snowsql sqlcmd sqlite3 sqlplus supabase turso typeorm valkey-cli wrangler`,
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
      id: 'sql-delete-rows',
      risk: 'medium',
      reason: 'Deletes rows in a database',
      program: SQL_CLIENTS,
      script: DELETES_ROWS,
      examples: ['psql -c "DELETE FROM users WHERE id > 1"'],
    },
    {
      id: 'sql-update-all',
      risk: 'medium',
      reason: 'Changes every row of a table',
      program: SQL_CLIENTS,
      script: UPDATES_EVERY_ROW,
      examples: ['psql -c "UPDATE users SET email = NULL"'],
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
      id: 'redis-flush',
      risk: 'high',
      reason,
      program: 'redis-cli valkey-cli',
      script: FLUSHES,
      examples: ['redis-cli FLUSHALL', 'valkey-cli FLUSHALL'],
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
      id: 'mongo-drop',
      risk: 'high',
      reason,
      program: 'mongo mongosh',
      script: DROPS_COLLECTION,
      examples: ['mongosh app --eval "db.dropDatabase()"', 'mongo app --eval "db.dropDatabase()"'],
    },
    {
      id: 'migration-reset',
      risk: 'high',
      reason,
      program: 'prisma supabase dbmate atlas',
      subcommand: 'migrate reset|db reset|drop|schema clean',
      examples: [
        'prisma migrate reset --force',
        'supabase db reset',
        'dbmate drop',
        'atlas schema clean --env production',
      ],
    },
    {
      id: 'prisma-data-loss',
      risk: 'high',
      reason,
      program: 'prisma',
      anyFlag: '--force-reset --accept-data-loss',
      examples: ['prisma db push --force-reset'],
    },
    {
      id: 'framework-drop-task',
      risk: 'high',
      reason,
      program: 'rails rake sequelize sequelize-cli typeorm mix php artisan',
      operand: DROP_TASK,
      examples: [
        'rails db:drop',
        'rake db:drop',
        'php artisan migrate:fresh',
        'sequelize db:drop',
        'typeorm schema:drop -d source.js',
        'mix ecto.drop',
      ],
    },
    {
      id: 'django-flush',
      risk: 'high',
      reason,
      program: 'python django-admin manage.py',
      line: /(^|manage\.py )(flush|reset_db)\b/,
      examples: ['python manage.py flush', 'python3 manage.py flush', 'django-admin flush'],
    },
    {
      id: 'migration-drop-all',
      risk: 'high',
      reason,
      program: 'flyway liquibase alembic dotnet',
      subcommand: 'clean|dropAll|drop-all|downgrade base|ef database drop',
      unlessLine: /^clean( (?!-url)|$)/,
      examples: ['alembic downgrade base', 'liquibase drop-all', 'dotnet ef database drop'],
    },
    {
      id: 'flyway-clean',
      risk: 'high',
      reason,
      program: 'flyway',
      operand: /^clean$/,
      examples: ['flyway clean'],
    },
    {
      id: 'delete-keys-or-topics',
      risk: 'high',
      reason,
      program: 'etcdctl kafka-topics kafka-topics.sh',
      line: /(^| )(del|--delete)\b/,
      examples: [
        'etcdctl del /app --prefix',
        'kafka-topics --bootstrap-server example.com:9092 --delete --topic orders',
      ],
    },
  ],
});
