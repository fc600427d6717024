types:
  Instance:
    evidence: terraform google_redis_instance
    replace: [tier, locationId, alternativeLocationId, authorizedNetwork, connectMode, reservedIpRange, transitEncryptionMode, customerManagedKey]
    unread: [reservedIpRange] # the name of an allocated range reads as addresses
    sticky: [locationId, alternativeLocationId, authorizedNetwork, reservedIpRange, secondaryIpRange, redisVersion, maintenanceVersion, replicaCount]
    # The document lists fewer paths than the service takes.
    update:
      paths: [displayName, labels, memorySizeGb, redisConfigs, replicaCount, readReplicasMode, secondaryIpRange, authEnabled,
        persistenceConfig, maintenancePolicy, maintenanceVersion]
    setters: [{method: upgrade, sets: [{path: redisVersion, as: redisVersion}]}]
    fields:
      - {path: redisVersion, form: version, shrink: replace}
      - {path: connectMode, assumed: DIRECT_PEERING}
      - {path: transitEncryptionMode, assumed: DISABLED}
      - {path: "maintenancePolicy.weeklyMaintenanceWindow[*].startTime.hours", min: 0, max: 23}
    also:
      - {evidence: judgment, listsWhole: true}
      - evidence: judgment
        replaceWarning: the new instance starts empty, at another address
        stable: [host, port]
        wait: {path: state, until: [READY, MAINTENANCE, REPAIRING, IMPORTING, FAILING_OVER]}
        fields:
          - {path: authorizedNetwork, names: global/networks}
          - {path: memorySizeGb, min: 1, max: 300, warning: "clients are disconnected, and a BASIC instance may lose its keys"}
          - {path: redisVersion, warning: an upgrade disconnects clients and cannot be undone}
          - {path: maintenanceVersion, form: version, grows: true}
          - {path: replicaCount, min: 0, max: 5}
  Cluster:
    evidence: terraform google_redis_cluster
    replace: [authorizationMode, transitEncryptionMode, gcsSource, managedBackupSource]
    createOnly: [zoneDistributionConfig]
    unread: [pscConfigs, gcsSource, managedBackupSource]
    sticky: [zoneDistributionConfig, nodeType]
    fields:
      - {path: authorizationMode, assumed: AUTH_MODE_DISABLED}
      - {path: transitEncryptionMode, assumed: TRANSIT_ENCRYPTION_MODE_DISABLED}
    also:
      - {evidence: judgment, replaceWarning: "the new cluster starts empty, at another address", wait: {path: state, until: [ACTIVE]}}

holdings:
  evidence: judgment model-labelled
  data: [Cluster, Instance]
  none: [AclPolicy]
