collections:
  projects.locations.global.domains: {id: query, idArg: domainName}
