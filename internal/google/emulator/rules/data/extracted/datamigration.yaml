types:
  MigrationJob:
    - evidence: terraform google_database_migration_service_migration_job
      exclusive: [[reverseSshConnectivity, staticIpConnectivity, vpcPeeringConnectivity]]
      immutable: [type, source, destination]
versions:
  v1:
    types:
      ConnectionProfile:
        - evidence: terraform google_database_migration_service_connection_profile
          exclusive:
            - [alloydb, cloudsql, mysql, oracle, postgresql]
            - [oracle.forwardSshConnectivity, oracle.privateConnectivity, oracle.staticServiceIpConnectivity]
            - [oracle.forwardSshConnectivity.password, oracle.forwardSshConnectivity.privateKey]
      MigrationJob:
        - evidence: terraform google_database_migration_service_migration_job
          immutable: [postgresHomogeneousConfig.isNativeLogical, postgresHomogeneousConfig.maxAdditionalSubscriptions, objectsConfig]
  v1beta1:
    types:
      ConnectionProfile:
        - evidence: terraform google_database_migration_service_connection_profile
          exclusive: [[cloudsql, mysql]]
