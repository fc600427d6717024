types:
  AclPolicy:
    - evidence: discovery projects.locations.aclPolicies.patch
      maskPaths: [etag, rules]
  Cluster:
    - evidence: terraform google_redis_cluster
      exclusive: [[gcsSource, managedBackupSource]]
      immutable: [gcsSource, managedBackupSource, authorizationMode, transitEncryptionMode]
      writable: [crossClusterReplicationConfig.clusterRole, crossClusterReplicationConfig.primaryCluster.cluster,
        crossClusterReplicationConfig.secondaryClusters.*.cluster]
  Instance:
    - evidence: terraform google_redis_instance
      immutable: [alternativeLocationId, authorizedNetwork, connectMode, locationId, reservedIpRange, tier, transitEncryptionMode,
        customerManagedKey]
