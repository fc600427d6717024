versions:
  v1:
    projects.locations.dataPolicies: {id: body, idArg: dataPolicyId}
