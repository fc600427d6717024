holdings:
  evidence: judgment model-labelled
  data: [Backup, BackupVault, Replication, Snapshot, StoragePool, Volume]
  none: [ActiveDirectory, BackupPolicy, HostGroup, KmsConfig, QuotaRule]
