versions:
  v1:
    collections:
      projects.locations.dataPolicies: {evidence: judgment, id: body, idArg: dataPolicyId}

holdings:
  evidence: judgment model-labelled
  none: [DataPolicy]
