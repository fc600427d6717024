kinds:
  instances:
    defaults: {type: PRODUCTION}
    initial: {_clusters: '{body.clusters}'}
    spawns: [{from: _clusters, name: '{name}/clusters/{each.key}', free: true, body: {name: '{name}/clusters/{each.key}'}}]
    methods:
      update: {update: {displayName: '{body.displayName}', type: '{body.type}'}}
      partialUpdateInstance: {behaviour: update}
  clusters:
    defaults: {defaultStorageType: SSD}
    methods:
      partialUpdateCluster: {behaviour: update}
  tables:
    defaults: {granularity: MILLIS}
    needsMask: true
    maskPaths: [changeStreamConfig, changeStreamConfig.retentionPeriod, deletionProtection, automatedBackupPolicy,
      automatedBackupPolicy.retentionPeriod, automatedBackupPolicy.frequency, automatedBackupPolicy.locations,
      rowKeySchema, tieredStorageConfig]
    protection: [deletionProtection]
    methods:
      modifyColumnFamilies: {modify: columnFamilies}
