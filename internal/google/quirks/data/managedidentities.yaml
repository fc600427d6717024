collections:
  projects.locations.global.domains: {evidence: judgment, id: query, idArg: domainName}

holdings:
  evidence: judgment model-labelled
  data: [Backup, Domain]
  none: [DomainTrust,
    Peering]
