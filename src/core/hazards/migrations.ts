import { hazardTable } from './hazard.ts';

const reason = 'Destroys data in a database';
/** The tasks of Rails, Sequelize, Laravel, TypeORM, Ecto and Doctrine that empty a database. */
const DROP_TASK =
  /^(db:(drop|reset|wipe|purge|schema:load|migrate:(reset|undo:all))(:all)?|migrate:(fresh|reset|refresh)|schema:drop|ecto\.(drop|reset)|doctrine:((database|schema):drop|fixtures:load))$/;
/** The word by which a migration tool goes back, alone or as in `migrate:down`. */
const GOES_BACK =
  /(^|[:.])(down|down-to|downgrade|rollback\w*|rollback-.*|undo|redo|revert|reset|fresh)(:all)?$/;
/** Django's `migrate APP zero`, or Entity Framework's `database update 0`. */
const MIGRATES_TO_NOTHING = /\bmigrate \S+ zero\b|\bdatabase update 0( |$)/;

export const migrationHazards = hazardTable({
  programs: `
    ace aerich alembic artisan atlas console db-migrate dbmate diesel django-admin dotnet
    drizzle-kit drush flyway goose knex liquibase manage.py migrate migrate-mongo mix
    node-pg-migrate phinx php prisma python rails rake sail sea-orm-cli sequelize sequelize-cli
    skeema soda sqitch sql-migrate sqlx supabase symfony typeorm wp yoyo`,
  rows: () => [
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
      program:
        'rails rake sequelize sequelize-cli typeorm mix php artisan sail console symfony ace',
      operand: DROP_TASK,
      unlessFlag: '--append',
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
      program: 'flyway liquibase dotnet',
      subcommand: 'clean|dropAll|drop-all|ef database drop',
      unlessLine: /^clean( (?!-url)|$)/,
      examples: ['liquibase drop-all', 'dotnet ef database drop'],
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
      id: 'migration-down',
      risk: 'high',
      reason: 'Takes migrations back, with the data in their tables',
      program: `
        alembic knex goose migrate dbmate liquibase flyway sqitch diesel sqlx sql-migrate
        node-pg-migrate db-migrate migrate-mongo phinx yoyo aerich sea-orm-cli soda`,
      operand: GOES_BACK,
      unlessFlag: '--sql',
      unlessLine: /\b(create|new|revision|generate)\b|-sql\b/,
      examples: [
        'alembic downgrade base',
        'knex migrate:rollback --all',
        'goose reset',
        'migrate -path db down -all',
        'dbmate rollback',
        'liquibase rollback v1',
        'flyway undo',
        'sqitch revert',
        'diesel migration revert',
      ],
    },
    {
      id: 'migration-to-nothing',
      risk: 'high',
      reason: 'Takes migrations back, with the data in their tables',
      program: 'python django-admin manage.py dotnet',
      line: MIGRATES_TO_NOTHING,
      unlessFlag: '--plan --fake',
      examples: ['python manage.py migrate shop zero', 'dotnet ef database update 0'],
    },
    {
      id: 'schema-push-forced',
      risk: 'high',
      reason,
      program: 'drizzle-kit atlas skeema',
      subcommand: 'push|schema apply',
      anyFlag: '--force --auto-approve --allow-unsafe',
      examples: [
        'drizzle-kit push --force',
        'atlas schema apply --env production --auto-approve',
        'skeema push --allow-unsafe',
      ],
    },
    {
      id: 'site-reinstall',
      risk: 'high',
      reason,
      program: 'drush wp',
      subcommand: 'site:install|site-install|si|sql:sync|sql-sync|db import',
      examples: [
        'drush site:install --yes',
        'drush sql:sync @staging @production',
        'wp db import backup.sql',
      ],
    },
    {
      id: 'site-search-replace',
      risk: 'medium',
      reason: 'Rewrites text in every table',
      program: 'wp',
      subcommand: 'search-replace',
      examples: ['wp search-replace old new'],
    },
  ],
});
