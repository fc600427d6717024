types:
  Table:
    evidence: discovery projects.instances.tables.patch
    update:
      paths: [automatedBackupPolicy.frequency, automatedBackupPolicy.locations, automatedBackupPolicy.retentionPeriod,
        changeStreamConfig.retentionPeriod, automatedBackupPolicy, changeStreamConfig, deletionProtection, rowKeySchema]
