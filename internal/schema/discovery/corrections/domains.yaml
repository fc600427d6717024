collections:
  projects.locations.registrations: {create: register, id: body, idArg: domainName}
