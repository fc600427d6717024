types:
  ConnectionProfile:
    evidence: terraform google_datastream_connection_profile
    secret: [mysqlProfile.sslConfig.caCertificate, mysqlProfile.sslConfig.clientCertificate]
versions:
  v1:
    types:
      ConnectionProfile:
        evidence: terraform google_datastream_connection_profile
        secret: [mongodbProfile.sslConfig.caCertificate, mongodbProfile.sslConfig.clientCertificate,
          postgresqlProfile.sslConfig.serverAndClientVerification.caCertificate,
          postgresqlProfile.sslConfig.serverAndClientVerification.clientCertificate,
          postgresqlProfile.sslConfig.serverVerification.caCertificate]
        unread: [postgresqlProfile.sslConfig.serverAndClientVerification]
        not: {required: [salesforceProfile.userCredentials.username, salesforceProfile.oauth2ClientCredentials.clientId]}
      Stream:
        evidence: terraform google_datastream_stream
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
        not: {required: [oracleProfile.password, mysqlProfile.password]}
