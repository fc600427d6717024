collections:
  projects.sites.domains: {evidence: judgment, id: body, idArg: domainName, idField: domainName}
  sites.domains: {evidence: judgment, id: body, idArg: domainName, idField: domainName}

holdings:
  evidence: judgment model-labelled
  data: [Channel, GlobalChannel, GlobalVersion, Site, Version]
  none: [ChannelRelease, CustomDomain, Domain, GlobalDomain, GlobalRelease, Release, SiteChannelRelease]
