versions:
  v1:
    types:
      Connection:
        evidence: terraform google_bigquery_connection
        exclusive: [[aws, azure, cloudResource, cloudSpanner, cloudSql, configuration, spark]]
        outputOnly: [aws.accessRole.identity, azure.redirectUri]
        secret: [configuration.authentication.parameters.*.secretValue.plaintext,
          configuration.authentication.usernamePassword.password.plaintext, configuration.parameters.*.secretValue.plaintext]
        update: {deep: [aws.accessRole.iamRoleId, azure.customerTenantId, azure.federatedApplicationClientId]}
