types:
  ConnectionProfile:
    evidence: terraform google_datastream_connection_profile
    exclusive: [[forwardSshConnectivity, privateConnectivity], [forwardSshConnectivity.password, forwardSshConnectivity.privateKey]]
    secret: [mysqlProfile.sslConfig.caCertificate, mysqlProfile.sslConfig.clientCertificate]
  Stream:
    evidence: terraform google_datastream_stream
    exclusive:
      - [backfillAll, backfillNone]
      - [destinationConfig.gcsDestinationConfig.avroFileFormat, destinationConfig.gcsDestinationConfig.jsonFileFormat]
versions:
  v1:
    types:
      ConnectionProfile:
        evidence: terraform google_datastream_connection_profile
        exclusive:
          - [bigqueryProfile, gcsProfile, mongodbProfile, mysqlProfile, oracleProfile, postgresqlProfile, salesforceProfile,
            spannerProfile, sqlServerProfile]
        secret: [mongodbProfile.sslConfig.caCertificate, mongodbProfile.sslConfig.clientCertificate,
          postgresqlProfile.sslConfig.serverAndClientVerification.caCertificate,
          postgresqlProfile.sslConfig.serverAndClientVerification.clientCertificate,
          postgresqlProfile.sslConfig.serverVerification.caCertificate]
        unread: [postgresqlProfile.sslConfig.serverAndClientVerification]
        not: {required: [salesforceProfile.userCredentials.username, salesforceProfile.oauth2ClientCredentials.clientId]}
      PrivateConnection:
        evidence: terraform google_datastream_private_connection
        exclusive: [[pscInterfaceConfig, vpcPeeringConfig]]
      Stream:
        evidence: terraform google_datastream_stream
        exclusive:
          - [destinationConfig.bigqueryDestinationConfig, destinationConfig.gcsDestinationConfig]
          - [destinationConfig.bigqueryDestinationConfig.appendOnly, destinationConfig.bigqueryDestinationConfig.merge]
          - [destinationConfig.bigqueryDestinationConfig.singleTargetDataset,
            destinationConfig.bigqueryDestinationConfig.sourceHierarchyDatasets]
          - [sourceConfig.mongodbSourceConfig, sourceConfig.mysqlSourceConfig, sourceConfig.oracleSourceConfig,
            sourceConfig.postgresqlSourceConfig, sourceConfig.salesforceSourceConfig, sourceConfig.spannerSourceConfig,
            sourceConfig.sqlServerSourceConfig]
          - [sourceConfig.mysqlSourceConfig.binaryLogPosition, sourceConfig.mysqlSourceConfig.gtid]
        immutable: [sourceConfig.sourceConnectionProfile, destinationConfig.destinationConnectionProfile,
          destinationConfig.bigqueryDestinationConfig.sourceHierarchyDatasets.datasetTemplate.kmsKeyName,
          destinationConfig.bigqueryDestinationConfig.merge, destinationConfig.bigqueryDestinationConfig.appendOnly]
        not:
          required: [sourceConfig.spannerSourceConfig.changeStreamName,
            "sourceConfig.spannerSourceConfig.includeObjects.schemas[*].tables[*].columns[*].column",
            "sourceConfig.spannerSourceConfig.excludeObjects.schemas[*].tables[*].columns[*].column"]
  v1alpha1:
    types:
      ConnectionProfile:
        evidence: terraform google_datastream_connection_profile
        exclusive: [[gcsProfile, mysqlProfile, oracleProfile]]
        not: {required: [oracleProfile.password, mysqlProfile.password]}
      Stream:
        evidence: terraform google_datastream_stream
        exclusive: [[sourceConfig.mysqlSourceConfig, sourceConfig.oracleSourceConfig]]
