types:
  AutonomousDatabase:
    evidence: terraform google_oracle_database_autonomous_database
    timeout: 4h
  CloudExadataInfrastructure:
    evidence: terraform google_oracle_database_cloud_exadata_infrastructure
    timeout: 4h
  CloudVmCluster:
    evidence: terraform google_oracle_database_cloud_vm_cluster
    timeout: 2h
  DbSystem:
    evidence: terraform google_oracle_database_db_system
    timeout: 2h
  ExadbVmCluster:
    evidence: terraform google_oracle_database_exadb_vm_cluster
    timeout: 2h
  ExascaleDbStorageVault:
    evidence: terraform google_oracle_database_exascale_db_storage_vault
    timeout: 2h
  GoldengateConnection:
    evidence: judgment model-labelled
    secret: [properties.ociObjectStorageConnectionProperties.privateKeyFile,
      properties.oracleAiDataPlatformConnectionProperties.privateKeyFile, properties.oracleNosqlConnectionProperties.privateKeyFile,
      properties.snowflakeConnectionProperties.privateKeyFile]
  GoldengateDeployment:
    evidence: terraform google_oracle_database_goldengate_deployment
    timeout: 2h
  OdbSubnet:
    evidence: terraform google_oracle_database_odb_subnet
    timeout: 90m
