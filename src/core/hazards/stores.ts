// Queues, and stores of keys, objects and search indexes.
import { hazardTable } from './hazard.ts';

export const storeHazards = hazardTable({
  programs: `
    adb azcopy celery dsrm etcdctl hadoop hdfs kafka-consumer-groups kafka-consumer-groups.sh
    kafka-delete-records kafka-delete-records.sh kafka-streams-application-reset
    kafka-streams-application-reset.sh kafka-topics kafka-topics.sh ldapdelete mc mlflow nats
    postsuper rabbitmqctl rpk s3cmd s5cmd`,
  rows: () => [
    {
      id: 'delete-keys-or-topics',
      risk: 'high',
      reason: 'Deletes messages, keys or indexes for good',
      program: 'etcdctl kafka-topics kafka-topics.sh',
      line: /(^| )(del|--delete)\b/,
      examples: [
        'etcdctl del /app --prefix',
        'kafka-topics --bootstrap-server example.com:9092 --delete --topic orders',
      ],
    },
    {
      id: 'kafka-delete-records',
      risk: 'high',
      reason: 'Deletes messages, keys or indexes for good',
      program: `
        kafka-delete-records kafka-delete-records.sh kafka-streams-application-reset
        kafka-streams-application-reset.sh`,
      examples: [
        'kafka-delete-records --bootstrap-server example.com:9092 --offset-json-file offsets.json',
      ],
    },
    {
      id: 'kafka-reset-offsets',
      risk: 'high',
      reason: 'Makes consumers skip or repeat messages',
      program: 'kafka-consumer-groups kafka-consumer-groups.sh',
      anyFlag: '--execute',
      examples: [
        'kafka-consumer-groups --bootstrap-server example.com:9092 --group shop --reset-offsets --to-latest --all-topics --execute',
      ],
    },
    {
      id: 'queue-purge',
      risk: 'high',
      reason: 'Deletes messages, keys or indexes for good',
      program: 'rabbitmqctl celery nats rpk',
      operand:
        /^(purge|purge_queue|delete|delete_queue|delete_vhost|reset|force_reset|trim-prefix)$/,
      examples: [
        'rabbitmqctl purge_queue orders',
        'rabbitmqctl reset',
        'celery purge -f',
        'nats stream purge orders',
        'rpk topic delete orders',
      ],
    },
    {
      id: 'mail-queue-delete',
      risk: 'high',
      reason: 'Deletes messages, keys or indexes for good',
      program: 'postsuper',
      anyFlag: '-d',
      examples: ['postsuper -d ALL'],
    },
    {
      id: 'object-store-delete',
      risk: 'high',
      reason: 'Deletes stored objects',
      program: 'mc s3cmd s5cmd azcopy',
      subcommand: 'rm|rb|del|remove',
      examples: [
        'mc rm --recursive --force store/backups',
        's3cmd del --recursive s3://backups',
        's5cmd rm s3://backups/db.dump',
        'azcopy remove https://example.com/backups --recursive',
      ],
    },
    {
      id: 'hadoop-delete',
      risk: 'high',
      reason: 'Deletes stored files',
      program: 'hdfs hadoop',
      anyFlag: '-rm -rmr -expunge -format',
      examples: [
        'hdfs dfs -rm -r -skipTrash /data',
        'hdfs namenode -format',
        'hadoop fs -rm -r /data',
      ],
    },
    {
      id: 'collect-stored-data',
      risk: 'high',
      reason: 'Deletes stored files',
      program: 'mlflow',
      subcommand: 'gc',
      examples: ['mlflow gc'],
    },
    {
      id: 'clear-app-data',
      risk: 'high',
      reason: "Deletes an app's data on a device",
      program: 'adb',
      line: /\bpm clear\b/,
      examples: ['adb shell pm clear com.example.shop'],
    },
    {
      id: 'directory-delete',
      risk: 'high',
      reason: 'Deletes entries of a directory service',
      program: 'ldapdelete dsrm',
      unlessFlag: '-n',
      examples: ['ldapdelete -r ou=people,dc=example,dc=com'],
    },
  ],
});
