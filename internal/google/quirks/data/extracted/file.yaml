types:
  Backup:
    evidence: terraform google_filestore_backup
    immutable: [sourceFileShare]
    limits: {parent: 1}
  Instance:
    evidence: terraform google_filestore_instance
    immutable: [tier, "fileShares[*].name", "fileShares[*].sourceBackup", "fileShares[*].sourceBackupdrBackup", "networks[*].network",
      "networks[*].modes", "networks[*].reservedIpRange", "networks[*].connectMode", "networks[*].pscConfig.endpointProject", kmsKeyName]
    timeout: 240h
    not: {required: [performanceConfig.iopsPerTb.maxIopsPerTb, performanceConfig.fixedIops.maxIops]}
  Share:
    evidence: discovery projects.locations.instances.shares.patch
    update: {paths: [capacityGb, description, labels, nfsExportOptions]}
  Snapshot:
    evidence: terraform google_filestore_snapshot
    limits: {parent: 1}
