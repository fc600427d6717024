versions:
  v1:
    types:
      Repository:
        evidence: terraform google_artifact_registry_repository
        immutable: [remoteRepositoryConfig.description, remoteRepositoryConfig.noCache]
