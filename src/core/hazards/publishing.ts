import { hazardTable } from './hazard.ts';

const publishes = 'Publishes a package';

/** A Maven goal or a Gradle or sbt task that publishes, other than to the local repository. */
const PUBLISHING_GOAL = /^(deploy|release:perform|publish(?!ToMavenLocal|Local)\w*)$/;
/** A script named `deploy`, `release` or `publish`, alone or with a stage: `deploy:prod`. */
const DEPLOYING_SCRIPT = /^(run )?(deploy|release|publish)([:-](prod\w*|staging|live))?( |$)/;

export const publishingHazards = hazardTable([
  {
    id: 'publish-javascript',
    risk: 'medium',
    reason: publishes,
    program: 'npm pnpm yarn bun lerna changeset deno jsr',
    subcommand: 'publish|npm publish',
    examples: ['npm publish', 'pnpm publish', 'yarn publish', 'bun publish'],
  },
  {
    id: 'withdraw-package',
    risk: 'medium',
    reason: 'Withdraws or hands over a published package',
    program: 'npm pnpm cargo gem',
    subcommand: 'unpublish|deprecate|yank|owner add|owner rm|dist-tag add',
    examples: ['npm unpublish name --force'],
  },
  {
    id: 'publish-package',
    risk: 'medium',
    reason: publishes,
    program: 'cargo poetry uv hatch flit pdm vsce ovsx dart flutter mix wasm-pack maturin',
    subcommand: 'publish|pub publish|hex.publish',
    unlessFlag: '-n',
    examples: ['cargo publish', 'poetry publish', 'uv publish', 'vsce publish'],
  },
  {
    id: 'upload-package',
    risk: 'medium',
    reason: publishes,
    program: 'twine gem nuget dotnet pod helm',
    subcommand: 'upload|push|nuget push|trunk push',
    examples: ['twine upload dist/app.whl', 'gem push app.gem', 'dotnet nuget push app.nupkg'],
  },
  {
    id: 'publish-jvm',
    risk: 'medium',
    reason: publishes,
    program: 'mvn mvnw gradle gradlew sbt',
    operand: PUBLISHING_GOAL,
    examples: ['mvn deploy', 'gradle publish'],
  },
  {
    id: 'push-image',
    risk: 'medium',
    reason: 'Publishes an image',
    program: 'docker podman docker-compose',
    subcommand: 'push|image push|compose push|manifest push',
    examples: ['docker push example/app:latest'],
  },
  {
    id: 'build-and-push-image',
    risk: 'medium',
    reason: 'Publishes an image',
    program: 'docker',
    anyFlag: '--push',
    examples: [],
  },
  {
    id: 'forge-release',
    risk: 'medium',
    reason: 'Publishes a release',
    program: 'gh glab goreleaser',
    subcommand: 'release create|release upload|release edit|gist create',
    examples: ['gh release create v1.0.0', 'gh gist create --public notes.md'],
  },
  {
    id: 'release-tool',
    risk: 'medium',
    reason: 'Publishes a release',
    program: 'semantic-release release-it goreleaser gh-pages',
    unlessLine: /--snapshot|^(check|build|init)/,
    examples: [],
  },
  {
    id: 'platform-deploy',
    risk: 'medium',
    reason: 'Deploys',
    program:
      'vercel netlify firebase fly flyctl wrangler serverless sls sst sam cdk eb gcloud az amplify kamal cap supabase deployctl azd eas',
    operand: /^(deploy|publish|promote|submit)$/,
    unlessLine: /\b(list|describe|show|logs?)\b/,
    examples: [
      'vercel deploy --prod',
      'netlify deploy --prod',
      'firebase deploy',
      'fly deploy',
      'wrangler deploy',
      'cdk deploy',
      'gcloud run deploy api',
    ],
  },
  {
    id: 'vercel-production',
    risk: 'medium',
    reason: 'Deploys',
    program: 'vercel',
    anyFlag: '--prod',
    unlessLine: /^(build|ls|list|pull)/,
    examples: [],
  },
  {
    id: 'deploy-subcommand',
    risk: 'medium',
    reason: 'Deploys',
    program: 'railway azd supabase mkdocs fastlane',
    subcommand: 'up|db push|gh-deploy|deliver|release|pilot|supply',
    examples: [],
  },
  {
    id: 'deploy-script',
    risk: 'medium',
    reason: 'Runs a script that is named for deploying',
    program: 'deploy.sh deploy release.sh publish.sh',
    operand: /^(prod|production|live)$/,
    examples: [],
  },
  {
    id: 'git-push-deploy',
    risk: 'medium',
    reason: 'Deploys',
    program: 'git',
    subcommand: 'push heroku|push dokku',
    examples: [],
  },
  // No examples: a grant for all of a project's scripts does not say that it has such a one.
  {
    id: 'deploy-task',
    risk: 'medium',
    reason: 'Runs a script that is named for deploying',
    program: 'npm pnpm yarn bun make just task',
    line: DEPLOYING_SCRIPT,
    unlessFlag: '-n',
    examples: [],
  },
]);
