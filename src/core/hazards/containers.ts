import { hazardTable } from './hazard.ts';

const DOCKER = 'docker podman nerdctl';

/**
 * Privileged mode; a mount of the root, a home, `/etc` or Docker's socket; the host's processes; or
 * the capabilities of an administrator.
 */
const REACHES_HOST =
  /--privileged|(-[a-z]*v|--volume)[ =](\/|~|\$HOME|\/(etc|root|home)|\S*docker\.sock)\/?:|(source|src)=\/,|--pid[ =]host|--cap-add[ =](ALL|SYS_ADMIN)/;

export const containerHazards = hazardTable({
  programs: 'docker docker-compose nerdctl podman',
  rows: () => [
    {
      id: 'container-escape',
      risk: 'high',
      reason: 'Gives a container the whole machine',
      program: DOCKER,
      line: REACHES_HOST,
      subcommand: 'run|create|exec|container run',
      examples: [
        'docker run --privileged -v /:/host alpine',
        'podman run --privileged -v /:/host alpine',
      ],
    },
    {
      id: 'container-delete-volumes',
      risk: 'high',
      reason: 'Deletes volumes with their data',
      program: DOCKER,
      subcommand: 'volume rm|volume remove|volume prune|system reset|machine rm|machine reset',
      examples: [
        'docker volume prune -f',
        'docker volume rm data',
        'podman volume rm data',
        'podman system reset',
      ],
    },
    {
      id: 'container-prune-volumes',
      risk: 'high',
      reason: 'Deletes volumes with their data',
      program: DOCKER,
      subcommand: 'system prune',
      anyFlag: '--volumes',
      examples: ['docker system prune -af --volumes'],
    },
    {
      id: 'compose-down-volumes',
      risk: 'high',
      reason: 'Deletes containers with the data in their volumes',
      program: `${DOCKER} docker-compose`,
      subcommand: 'compose down|down|compose rm|rm|container rm',
      anyFlag: '-v --volumes',
      examples: [
        'docker compose down --volumes',
        'docker-compose down --volumes',
        'podman compose down --volumes',
      ],
    },
    {
      id: 'container-prune',
      risk: 'medium',
      reason: 'Deletes containers or images of every project',
      program: DOCKER,
      subcommand: '* prune',
      unlessLine: /^(builder|buildx) /,
      examples: ['docker system prune -a', 'docker container prune -f', 'docker image prune -a'],
    },
    {
      id: 'swarm-change',
      risk: 'medium',
      reason: 'Changes what runs in a cluster',
      program: 'docker',
      subcommand:
        'stack rm|stack deploy|service rm|service update|service scale|secret rm|config rm|node rm|swarm leave',
      examples: [
        'docker stack rm shop',
        'docker stack deploy -c stack.yml shop',
        'docker service rm api',
        'docker secret rm password',
        'docker swarm leave --force',
      ],
    },
    {
      id: 'container-force-remove',
      risk: 'medium',
      reason: 'Deletes running containers',
      program: DOCKER,
      subcommand: 'rm|rmi|container rm',
      anyFlag: '-f --force',
      examples: ['docker rm -f db', 'docker container rm -f db', 'podman rm -f db'],
    },
  ],
});
