types:
  NfsShare:
    evidence: discovery projects.locations.nfsShares.patch
    update: {paths: [allowedClients, labels]}
