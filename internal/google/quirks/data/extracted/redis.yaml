types:
  AclPolicy:
    evidence: discovery projects.locations.aclPolicies.patch
    update: {paths: [rules]}
  Cluster:
    evidence: terraform google_redis_cluster
    immutable: [gcsSource, managedBackupSource, authorizationMode, transitEncryptionMode]
    unordered: [gcsSource.uris]
  Instance:
    evidence: terraform google_redis_instance
    immutable: [alternativeLocationId, authorizedNetwork, connectMode, locationId, reservedIpRange, tier, transitEncryptionMode,
      customerManagedKey]
    setters: [{method: upgrade, sets: [{path: redisVersion, as: redisVersion}]}]
    sticky: [alternativeLocationId, authorizedNetwork, locationId, reservedIpRange]
