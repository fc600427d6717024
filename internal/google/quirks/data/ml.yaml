collections:
  projects.jobs: {evidence: judgment, id: body, idArg: jobId}
  projects.models: {evidence: judgment, id: body}
  projects.models.versions: {evidence: judgment, id: body}

holdings:
  evidence: judgment model-labelled
  data: [Model, Study, Trial, Version]
  none: [Job]
