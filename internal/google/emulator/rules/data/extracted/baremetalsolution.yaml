types:
  NfsShare:
    - evidence: discovery projects.locations.nfsShares.patch
      maskPaths: [allowedClients, labels]
