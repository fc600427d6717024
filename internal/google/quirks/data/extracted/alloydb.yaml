types:
  Backup:
    evidence: terraform google_alloydb_backup
    immutable: [clusterName, encryptionConfig.kmsKeyName]
  Cluster:
    evidence: terraform google_alloydb_cluster
    exclusive: [[automatedBackupPolicy.quantityBasedRetention, automatedBackupPolicy.timeBasedRetention]]
    immutable: [encryptionConfig.kmsKeyName]
    timeout: 2h
  Instance:
    evidence: terraform google_alloydb_instance
    immutable: [instanceType, networkConfig.allocatedIpRangeOverride]
    timeout: 2h
  User:
    evidence: terraform google_alloydb_user
    immutable: [userType]
