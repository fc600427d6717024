holdings:
  evidence: judgment model-labelled
  data: [AutonomousDatabase, CloudExadataInfrastructure, CloudVmCluster, DbSystem, ExadbVmCluster, ExascaleDbStorageVault,
    GoldengateDeployment]
  none: [DatabaseConnection, GoldengateConnection, GoldengateConnectionAssignment, OdbDnsZone, OdbNetwork, OdbSubnet]
