types:
  ManagedZone:
    replace: [dnsName, visibility, reverseLookupConfig, serviceDirectoryConfig]
    replaceWarning: the new zone starts without records and may get other name servers, so its delegation has to be renewed
    caseless: [dnsName, visibility]
    unordered: [privateVisibilityConfig.networks, privateVisibilityConfig.gkeClusters, dnssecConfig.defaultKeySpecs]
    stable: [nameServers, creationTime]
    fields:
      - {path: dnsName, pattern: '.*\.'}
      - {path: visibility, assumed: public}
  ResourceRecordSet:
    clashes:
      - {same: [project, managedZone, name], either: {type: CNAME}, reason: a name cannot hold a CNAME beside other records}
    unordered: [rrdatas]
    update: {whole: true}
    fields:
      - {path: name, pattern: '.*\.'}
      - {path: type, pattern: '[A-Z][A-Z0-9]*'}
      - {path: ttl, min: 0}
