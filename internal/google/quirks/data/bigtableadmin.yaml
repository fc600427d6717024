types:
  Instance:
    evidence: discovery
    # The general update is a PUT that changes the name and the type alone.
    update: {verb: none}
    setters:
      - method: partialUpdateInstance
        sets: [{path: displayName, as: displayName}, {path: labels, as: labels}, {path: type, as: type}, {path: edition, as: edition}]
    sticky: [type, edition]
    fields: [{path: type, assumed: PRODUCTION, order: [DEVELOPMENT, PRODUCTION], shrink: refuse}]
    wait: {path: state, until: [READY]}
    maps:
      - path: clusters
        children: true
        key: clusterId
        add: {method: projects.instances.clusters.create}
        patch: {method: projects.instances.clusters.partialUpdateCluster}
        remove: {method: projects.instances.clusters.delete}
    also:
      - {evidence: judgment, replaceWarning: every table of the instance is deleted with it, limits: {within: instances}}
  Cluster:
    evidence: discovery
    setters:
      - {method: partialUpdateCluster, sets: [{path: clusterConfig, as: clusterConfig}]}
      - {method: partialUpdateCluster, sets: [{path: serveNodes, as: serveNodes}]}
    sticky: [defaultStorageType, nodeScalingFactor]
    fields: [{path: serveNodes, min: 0}]
    wait: {path: state, until: [READY, RESIZING, DISABLED]}
    also: [{evidence: judgment, limits: {within: instances}}]
  Table:
    evidence: discovery
    update: {paths: [changeStreamConfig, deletionProtection, automatedBackupPolicy, rowKeySchema, tieredStorageConfig]}
    sticky: [granularity]
    maps:
      - path: columnFamilies
        key: "modifications[0].id"
        add: {method: modifyColumnFamilies, as: "modifications[0].create"}
        patch: {method: modifyColumnFamilies, as: "modifications[0].update"}
        remove: {method: modifyColumnFamilies, as: "modifications[0].drop"}
        keeps: every cell of the column families that are dropped
    fields: [{path: columnFamilies.*.gcRule, warning: cells that the new rule does not keep are deleted}]
    also: [{evidence: judgment, replaceWarning: every row of the table is deleted with it}]
  AppProfile:
    evidence: discovery
    unordered: [multiClusterRoutingUseAny.clusterIds]
    everything: [{path: multiClusterRoutingUseAny.clusterIds, means: every cluster}]

holdings:
  evidence: judgment model-labelled
  data: [Backup, Cluster, Instance, Table]
  none: [AppProfile, AuthorizedView, LogicalView, MaterializedView, SchemaBundle]
