types:
  BackupSchedule:
    evidence: terraform google_spanner_backup_schedule
    exclusive: [[encryptionConfig.kmsKeyName, encryptionConfig.kmsKeyNames], [fullBackupSpec, incrementalBackupSpec]]
    immutable: [fullBackupSpec, incrementalBackupSpec]
    not: {required: [spec.cronSpec.text]}
  Database:
    evidence: terraform google_spanner_database
    exclusive: [[encryptionConfig.kmsKeyName, encryptionConfig.kmsKeyNames]]
    immutable: [encryptionConfig, databaseDialect]
    sticky: [databaseDialect]
  Instance:
    evidence: terraform google_spanner_instance
    immutable: [config]
    not:
      required: [autoscalingConfig.autoscalingLimits, autoscalingConfig.autoscalingTargets,
        autoscalingConfig.autoscalingTargets.storageUtilizationPercent]
  InstanceConfig:
    evidence: discovery projects.instanceConfigs.patch
    update: {paths: [displayName, labels]}
    also:
      - evidence: terraform google_spanner_instance_config
        immutable: [baseConfig, replicas]
        sticky: [baseConfig]
        unordered: [replicas]
  InstancePartition:
    evidence: terraform google_spanner_instance_partition
    immutable: [config]
    not:
      required: [autoscalingConfig.autoscalingLimits, autoscalingConfig.autoscalingTargets,
        autoscalingConfig.autoscalingTargets.storageUtilizationPercent]
