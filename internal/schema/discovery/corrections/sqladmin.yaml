collections:
  users: {id: body}
fields:
  DatabaseInstance.connectionName: [output only]
  DatabaseInstance.currentDiskSize: [output only]
  DatabaseInstance.databaseVersion: [not immutable] # a patch upgrades it, whatever the prose says
  DatabaseInstance.diskEncryptionStatus: [output only]
  DatabaseInstance.ipAddresses: [output only]
  DatabaseInstance.kind: [output only]
  DatabaseInstance.outOfDiskReport: [output only]
  DatabaseInstance.replicaNames: [output only]
  DatabaseInstance.scheduledMaintenance: [output only]
  DatabaseInstance.serverCaCert: [output only]
  DatabaseInstance.serviceAccountEmailAddress: [output only]
  DatabaseInstance.state: [output only]
  DatabaseInstance.suspensionReason: [output only]
  Database.kind: [output only]
  User.kind: [output only]
  Settings.settingsVersion: [lock]
