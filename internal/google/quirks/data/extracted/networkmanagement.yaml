types:
  ConnectivityTest:
    evidence: terraform google_network_management_connectivity_test
    update:
      deep: [source.ipAddress, source.port, source.instance, source.gkeMasterCluster, source.cloudSqlInstance, source.cloudFunction,
        source.appEngineVersion, source.cloudRunRevision, source.network, source.networkType, source.projectId, destination.ipAddress,
        destination.port, destination.instance, destination.forwardingRule, destination.gkeMasterCluster, destination.fqdn,
        destination.cloudSqlInstance, destination.redisInstance, destination.redisCluster, destination.network, destination.projectId]
