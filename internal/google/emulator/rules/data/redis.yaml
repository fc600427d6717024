kinds:
  instances:
    defaults:
      redisVersion: REDIS_7_0
      connectMode: DIRECT_PEERING
      transitEncryptionMode: DISABLED
      readReplicasMode: READ_REPLICAS_DISABLED
      authorizedNetwork: projects/{project}/global/networks/default
      locationId: '{location}-b'
      reservedIpRange: 10.0.{octet}.0/29
      persistenceConfig.persistenceMode: DISABLED
      host: 10.0.{octet}.3
      port: 6379
    ranges: {memorySizeGb: [1, 300], replicaCount: [0, 5]}
    needsMask: true
    maskPaths: [displayName, labels, memorySizeGb, redisConfigs, replicaCount, readReplicasMode, secondaryIpRange, authEnabled,
      persistenceConfig, maintenancePolicy, maintenanceVersion]
    rises: [redisVersion]
    methods:
      upgrade: {check: {required: [body.redisVersion]}, set: {redisVersion: '{body.redisVersion}'}}
  clusters:
    defaults: {authorizationMode: AUTH_MODE_DISABLED, transitEncryptionMode: TRANSIT_ENCRYPTION_MODE_DISABLED}
    immutable: [authorizationMode, transitEncryptionMode, zoneDistributionConfig]
    protection: [deletionProtectionEnabled]
