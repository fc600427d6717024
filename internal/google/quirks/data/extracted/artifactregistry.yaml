versions:
  v1:
    types:
      Repository:
        evidence: terraform google_artifact_registry_repository
        exclusive:
          - [remoteRepositoryConfig, virtualRepositoryConfig]
          - [remoteRepositoryConfig.aptRepository, remoteRepositoryConfig.commonRepository, remoteRepositoryConfig.dockerRepository,
            remoteRepositoryConfig.mavenRepository, remoteRepositoryConfig.npmRepository, remoteRepositoryConfig.pythonRepository,
            remoteRepositoryConfig.yumRepository]
          - [remoteRepositoryConfig.dockerRepository.customRepository, remoteRepositoryConfig.dockerRepository.publicRepository]
          - [remoteRepositoryConfig.mavenRepository.customRepository, remoteRepositoryConfig.mavenRepository.publicRepository]
          - [remoteRepositoryConfig.npmRepository.customRepository, remoteRepositoryConfig.npmRepository.publicRepository]
          - [remoteRepositoryConfig.pythonRepository.customRepository, remoteRepositoryConfig.pythonRepository.publicRepository]
        immutable: [remoteRepositoryConfig.description, remoteRepositoryConfig.noCache]
