types:
  BackupSchedule:
    - evidence: terraform google_spanner_backup_schedule
      exclusive: [[encryptionConfig.kmsKeyName, encryptionConfig.kmsKeyNames], [fullBackupSpec, incrementalBackupSpec]]
      immutable: [fullBackupSpec, incrementalBackupSpec]
  Database:
    - evidence: terraform google_spanner_database
      exclusive: [[encryptionConfig.kmsKeyName, encryptionConfig.kmsKeyNames]]
      immutable: [encryptionConfig, databaseDialect]
  Instance:
    - evidence: terraform google_spanner_instance
      immutable: [config]
  InstanceConfig:
    - evidence: discovery projects.instanceConfigs.patch
      maskPaths: [displayName, etag, labels]
    - evidence: terraform google_spanner_instance_config
      immutable: [baseConfig, replicas]
  InstancePartition:
    - evidence: terraform google_spanner_instance_partition
      immutable: [config]
