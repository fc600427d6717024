types:
  Job:
    - evidence: discovery projects.jobs.patch
      maskPaths: [etag, labels]
  Version:
    - evidence: discovery projects.models.versions.patch
      maskPaths: [autoScaling.minNodes, description, etag, manualScaling.nodes, requestLoggingConfig]
