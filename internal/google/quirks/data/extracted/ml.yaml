types:
  Job:
    evidence: discovery projects.jobs.patch
    update: {paths: [labels]}
  Version:
    evidence: discovery projects.models.versions.patch
    update: {paths: [autoScaling.minNodes, manualScaling.nodes, description, requestLoggingConfig]}
