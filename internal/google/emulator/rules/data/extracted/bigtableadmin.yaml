types:
  AppProfile:
    - evidence: terraform google_bigtable_app_profile
      exclusive: [[dataBoostIsolationReadOnly, standardIsolation], [multiClusterRoutingUseAny, singleClusterRouting]]
  Table:
    - evidence: discovery projects.instances.tables.patch
      maskPaths: [automatedBackupPolicy, automatedBackupPolicy.frequency, automatedBackupPolicy.locations,
        automatedBackupPolicy.retentionPeriod, changeStreamConfig, changeStreamConfig.retentionPeriod, deletionProtection, rowKeySchema]
