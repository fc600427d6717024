types:
  AclPolicy:
    evidence: discovery projects.locations.aclPolicies.patch
    update: {paths: [rules]}
  Cluster:
    evidence: terraform google_redis_cluster
    exclusive: [[gcsSource, managedBackupSource]]
    timeout: 2h
    unordered: [gcsSource.uris]
    not:
      outputOnly: [crossClusterReplicationConfig.clusterRole, crossClusterReplicationConfig.primaryCluster.cluster,
        "crossClusterReplicationConfig.secondaryClusters[*].cluster"]
  ClusterConnections:
    evidence: terraform google_redis_cluster_user_created_connections
    timeout: 2h
    not: {required: ["clusterEndpoints[*].connections"]}
