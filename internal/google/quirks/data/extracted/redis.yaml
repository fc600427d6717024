types:
  AclPolicy:
    evidence: discovery projects.locations.aclPolicies.patch
    update: {paths: [rules]}
  Cluster:
    evidence: terraform google_redis_cluster
    exclusive: [[gcsSource, managedBackupSource]]
    timeout: 2h
    unordered: [gcsSource.uris]
