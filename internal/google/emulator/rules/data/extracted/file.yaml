types:
  Backup:
    - evidence: terraform google_filestore_backup
      immutable: [sourceFileShare]
  Instance:
    - evidence: terraform google_filestore_instance
      immutable: [tier, kmsKeyName]
  Share:
    - evidence: discovery projects.locations.instances.shares.patch
      maskPaths: [capacityGb, description, labels, nfsExportOptions]
