types:
  ManagedZone:
    evidence: judgment
    listsWhole: true
    replace: [dnsName, visibility, reverseLookupConfig, serviceDirectoryConfig]
    replaceWarning: the new zone starts without records and may get other name servers, so its delegation has to be renewed
    caseless: [dnsName, visibility]
    unordered: [privateVisibilityConfig.networks, privateVisibilityConfig.gkeClusters, dnssecConfig.defaultKeySpecs]
    stable: [nameServers, creationTime]
    fields:
      - {path: dnsName, pattern: '.*\.'}
      - {path: visibility, assumed: public}
  ResourceRecordSet:
    evidence: judgment
    listsWhole: true
    clashes:
      - {same: [project, managedZone, name], either: {type: CNAME}, reason: a name cannot hold a CNAME beside other records}
    unordered: [rrdatas]
    update: {whole: true}
    fields:
      - {path: name, pattern: '.*\.'}
      - {path: type, pattern: '[A-Z][A-Z0-9]*'}
      - {path: ttl, min: 0}

collections:
  changes: {evidence: judgment, id: server, idField: id}
  managedZones: {evidence: judgment, id: body, idPattern: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'}
  policies: {evidence: judgment, id: body}
  resourceRecordSets: {evidence: judgment, id: body}
  responsePolicies: {evidence: judgment, id: body, idArg: responsePolicyName}
  responsePolicyRules: {evidence: judgment, id: body, idArg: ruleName}

objects:
  ManagedZone: {evidence: discovery, outputOnly: [id, creationTime, nameServers]}
  Policy: {evidence: discovery, outputOnly: [id]}
  ResponsePolicy: {evidence: judgment, outputOnly: [id]}
  Change: {evidence: discovery, outputOnly: [id, startTime, status], also: [{evidence: judgment, outputOnly: [isServing]}]}

holdings:
  evidence: judgment model-labelled
  none: [Change, ManagedZone, OutboundEndpoint, Policy, ResourceRecordSet, ResponsePolicy, ResponsePolicyRule]
