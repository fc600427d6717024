types:
  GoldengateConnection:
    evidence: judgment model-labelled
    secret: [properties.ociObjectStorageConnectionProperties.privateKeyFile,
      properties.oracleAiDataPlatformConnectionProperties.privateKeyFile, properties.oracleNosqlConnectionProperties.privateKeyFile,
      properties.snowflakeConnectionProperties.privateKeyFile]
