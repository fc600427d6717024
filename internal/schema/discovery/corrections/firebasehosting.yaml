collections:
  projects.sites.domains: {id: body, idArg: domainName, idField: domainName}
  sites.domains: {id: body, idArg: domainName, idField: domainName}
