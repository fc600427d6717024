collections:
  changes: {id: server, idField: id}
  managedZones: {id: body, idPattern: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'}
  policies: {id: body}
  resourceRecordSets: {id: body}
  responsePolicies: {id: body, idArg: responsePolicyName}
  responsePolicyRules: {id: body, idArg: ruleName}
fields:
  ManagedZone.id: [output only]
  ManagedZone.creationTime: [output only]
  ManagedZone.nameServers: [output only]
  Policy.id: [output only]
  ResponsePolicy.id: [output only]
  Change.id: [output only]
  Change.startTime: [output only]
  Change.status: [output only]
  Change.isServing: [output only]
