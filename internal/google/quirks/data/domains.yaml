collections:
  projects.locations.registrations: {evidence: judgment, create: register, id: body, idArg: domainName}

holdings:
  evidence: judgment model-labelled
  data: [Registration]
