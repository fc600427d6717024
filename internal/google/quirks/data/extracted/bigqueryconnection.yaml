versions:
  v1:
    types:
      Connection:
        evidence: terraform google_bigquery_connection
        outputOnly: [aws.accessRole.identity, azure.redirectUri]
        secret: [configuration.authentication.parameters.*.secretValue.plaintext,
          configuration.authentication.usernamePassword.password.plaintext, configuration.parameters.*.secretValue.plaintext]
