import { hazardTable } from './hazard.ts';

const publishes = 'Publishes a package';

/** A Maven goal or a Gradle or sbt task that publishes, other than to the local repository. */
const PUBLISHING_GOAL = /^(deploy|release:perform|publish(?!ToMavenLocal|Local)\w*)$/;
/** A script named `deploy`, `release` or `publish`, alone or with a stage: `deploy:prod`. */
const DEPLOYING_SCRIPT = /^(run )?(deploy|release|publish)([:-](prod\w*|staging|live))?( |$)/;

/** The flag, or the output that it is short for. */
const PUSHES_WHAT_IT_BUILDS =
  /(^| )--push(=true)?( |$)|build .*(-o|--output)[ =]\S*(type=registry|push=true)/;

export const publishingHazards = hazardTable({
  programs: `
    amplify apptainer az azd buf buildah bun cachix cap cargo cdk cf changeset choco clasp conan
    crane dart deno deploy deploy.sh deployctl docker docker-compose dotnet eas eb fastlane
    firebase flit flutter fly flyctl gcloud gem gh gh-pages git glab goreleaser gradle gradlew
    hatch helm jsr just kamal lerna luarocks make maturin mix mkdocs mvn mvnw nerdctl netlify np
    npm nuget ollama oras ovsx pdm pnpm pod podman poetry prisma publish.sh railway regctl
    release-it release.sh sam sbt semantic-release serverless singularity skopeo sls sst supabase
    surge task twine tye uv vercel vsce wasm-pack wrangler yarn`,
  rows: () => [
    {
      id: 'publish-javascript',
      risk: 'medium',
      reason: publishes,
      program: 'npm pnpm yarn bun lerna changeset deno jsr',
      subcommand: 'publish|npm publish',
      examples: [
        'npm publish',
        'pnpm publish',
        'yarn publish',
        'bun publish',
        'lerna publish',
        'changeset publish',
        'deno publish',
        'yarn npm publish',
      ],
    },
    {
      id: 'delete-published',
      risk: 'high',
      reason: 'Deletes a published package or image for good',
      program: 'npm pnpm gem nuget dotnet pod vsce crane skopeo oras regctl',
      subcommand:
        'unpublish|yank|delete|nuget delete|trunk delete|manifest delete|tag delete|tag rm',
      // None for npm: for a rule such as `npm *`, `npm publish` is the witness that people know.
      examples: [
        'gem yank name -v 1.0.0',
        'nuget delete name 1.0.0',
        'dotnet nuget delete name 1.0.0',
        'pod trunk delete name 1.0.0',
        'vsce unpublish owner.name',
        'crane delete example.com/app:1',
        'skopeo delete docker://example.com/app:1',
      ],
    },
    {
      id: 'publish-package',
      risk: 'medium',
      reason: publishes,
      program: 'cargo poetry uv hatch flit pdm vsce ovsx dart flutter mix wasm-pack maturin',
      subcommand: 'publish|pub publish|hex.publish',
      unlessFlag: '-n',
      examples: [
        'cargo publish',
        'poetry publish',
        'uv publish',
        'vsce publish',
        'hatch publish',
        'flit publish',
        'pdm publish',
        'dart pub publish',
        'flutter pub publish',
        'mix hex.publish',
        'maturin publish',
      ],
    },
    // Below the rows that publish, so that `cargo publish` is the witness of `cargo *`.
    {
      id: 'withdraw-package',
      risk: 'medium',
      reason: 'Withdraws or hands over a published package',
      program: 'npm pnpm yarn cargo',
      subcommand:
        'deprecate|yank|owner add|owner rm|owner remove|dist-tag add|dist-tag rm|access set|access grant|token create|profile disable-2fa',
      examples: [
        'npm deprecate name unsafe',
        'npm owner add guest name',
        'npm dist-tag add name@1.0.0 latest',
        'npm access set status=public name',
        'cargo yank --version 1.0.0',
      ],
    },
    {
      id: 'upload-package',
      risk: 'medium',
      reason: publishes,
      program: 'twine gem nuget dotnet pod helm',
      subcommand: 'upload|push|nuget push|trunk push',
      examples: [
        'twine upload dist/app.whl',
        'gem push app.gem',
        'dotnet nuget push app.nupkg',
        'nuget push app.nupkg',
        'pod trunk push',
        'helm push app.tgz oci://example.com/charts',
      ],
    },
    {
      id: 'push-artifact',
      risk: 'medium',
      reason: 'Publishes an image or a package',
      program:
        'crane oras buildah nerdctl choco buf conan luarocks cachix ollama cf clasp apptainer singularity tye',
      subcommand: 'push|upload',
      examples: [
        'crane push app.tar example.com/app:1',
        'oras push example.com/app:1 app.zip',
        'buildah push app docker://example.com/app:1',
        'choco push app.nupkg',
        'buf push',
        'conan upload app -r shop',
      ],
    },
    {
      id: 'copy-image',
      risk: 'medium',
      reason: 'Publishes an image',
      program: 'skopeo crane regctl',
      subcommand: 'copy|cp|sync|tag|image copy',
      unlessLine: / (ls |(dir|oci|oci-archive|docker-archive|docker-daemon):\S+$)/,
      examples: [
        'skopeo copy oci:app docker://example.com/app:1',
        'crane copy example.com/app:1 example.org/app:1',
      ],
    },
    {
      id: 'publish-jvm',
      risk: 'medium',
      reason: publishes,
      program: 'mvn mvnw gradle gradlew sbt',
      operand: PUBLISHING_GOAL,
      examples: [
        'mvn deploy',
        'gradle publish',
        './mvnw deploy',
        './gradlew publish',
        'sbt publish',
      ],
    },
    {
      id: 'push-image',
      risk: 'medium',
      reason: 'Publishes an image',
      program: 'docker podman docker-compose',
      subcommand: 'push|image push|compose push|manifest push',
      examples: [
        'docker push example/app:latest',
        'docker image push example/app:latest',
        'docker compose push',
        'podman push example/app:latest',
      ],
    },
    {
      id: 'build-and-push-image',
      risk: 'medium',
      reason: 'Publishes an image',
      program: 'docker',
      line: PUSHES_WHAT_IT_BUILDS,
      examples: [
        'docker buildx build --push -t example/app .',
        'docker build --push -t example/app .',
      ],
    },
    {
      id: 'forge-release',
      risk: 'medium',
      reason: 'Publishes a release',
      program: 'gh glab goreleaser',
      subcommand: 'release create|release upload|release edit|gist create',
      examples: [
        'gh release create v1.0.0',
        'gh gist create --public notes.md',
        'gh release upload v1.0.0 app.zip',
        'gh release edit v1.0.0 --draft=false',
        'glab release create v1.0.0',
      ],
    },
    {
      id: 'release-tool',
      risk: 'medium',
      reason: 'Publishes a release',
      program: 'semantic-release release-it goreleaser gh-pages np surge',
      unlessLine: /--snapshot|--preview|^(check|build|init|list|login|whoami)/,
      examples: ['semantic-release', 'release-it --ci', 'goreleaser release', 'gh-pages -d dist'],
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
        'flyctl deploy',
        'serverless deploy',
        'sst deploy',
        'sam deploy',
        'kamal deploy',
        'eas submit',
      ],
    },
    {
      id: 'vercel-production',
      risk: 'medium',
      reason: 'Deploys',
      program: 'vercel',
      anyFlag: '--prod',
      unlessLine: /^(build|ls|list|pull)/,
      examples: ['vercel --prod'],
    },
    {
      id: 'deploy-subcommand',
      risk: 'medium',
      reason: 'Deploys',
      program: 'railway azd supabase mkdocs fastlane',
      subcommand: 'up|db push|gh-deploy|deliver|release|pilot|supply',
      examples: [
        'railway up',
        'azd up',
        'supabase db push',
        'mkdocs gh-deploy',
        'fastlane deliver',
      ],
    },
    {
      id: 'migrate-deployed',
      risk: 'medium',
      reason: 'Changes the schema of a deployed database',
      program: 'prisma',
      subcommand: 'migrate deploy',
      examples: ['prisma migrate deploy'],
    },
    {
      id: 'deploy-script',
      risk: 'medium',
      reason: 'Runs a script that is named for deploying',
      program: 'deploy.sh deploy release.sh publish.sh',
      operand: /^(prod|production|live)$/,
      examples: ['./deploy.sh production'],
    },
    {
      id: 'git-push-deploy',
      risk: 'medium',
      reason: 'Deploys',
      program: 'git',
      subcommand: 'push heroku|push dokku',
      examples: ['git push heroku main'],
    },
    {
      id: 'deploy-task',
      risk: 'medium',
      reason: 'Runs a script that is named for deploying',
      program: 'npm pnpm yarn bun make just task',
      line: DEPLOYING_SCRIPT,
      unlessFlag: '-n',
      // The witness search puts the project's own scripts in the place of `deploy`.
      examples: [
        'task deploy',
        ...['npm', 'pnpm', 'yarn', 'bun'].map((tool) => `${tool} run deploy`),
      ],
    },
  ],
});
