collections:
  projects.jobs: {id: body, idArg: jobId}
  projects.models: {id: body}
  projects.models.versions: {id: body}
