types:
  ConnectionProfile:
    evidence: terraform google_database_migration_service_connection_profile
    secret: [mysql.ssl.caCertificate, mysql.ssl.clientCertificate]
    not: {required: [mysql.host, mysql.port, mysql.ssl.caCertificate]}
  MigrationJob:
    evidence: terraform google_database_migration_service_migration_job
    exclusive: [[reverseSshConnectivity, staticIpConnectivity, vpcPeeringConnectivity]]
    immutable: [type, source, destination]
    not: {required: [reverseSshConnectivity.vmIp, reverseSshConnectivity.vmPort]}
versions:
  v1:
    types:
      ConnectionProfile:
        evidence: terraform google_database_migration_service_connection_profile
        exclusive:
          - [alloydb, cloudsql, mysql, oracle, postgresql]
          - [oracle.forwardSshConnectivity, oracle.privateConnectivity, oracle.staticServiceIpConnectivity]
          - [oracle.forwardSshConnectivity.password, oracle.forwardSshConnectivity.privateKey]
        secret: [oracle.oracleAsmConfig.ssl.caCertificate, oracle.oracleAsmConfig.ssl.clientCertificate, oracle.ssl.caCertificate,
          oracle.ssl.clientCertificate, postgresql.ssl.caCertificate, postgresql.ssl.clientCertificate, sqlserver.ssl.caCertificate,
          sqlserver.ssl.clientCertificate]
        not: {required: [postgresql.host, postgresql.port, postgresql.ssl.caCertificate, oracle.ssl.caCertificate]}
      MigrationJob:
        evidence: terraform google_database_migration_service_migration_job
        immutable: [postgresHomogeneousConfig.isNativeLogical, postgresHomogeneousConfig.maxAdditionalSubscriptions, objectsConfig]
        sticky: [objectsConfig]
  v1beta1:
    types:
      ConnectionProfile:
        evidence: terraform google_database_migration_service_connection_profile
        exclusive: [[cloudsql, mysql]]
