types:
  Repository:
    replace:
      - format
      - mode
      - kmsKeyName
      - mavenConfig.versionPolicy
      - mavenConfig.allowSnapshotOverwrites
      - remoteRepositoryConfig.aptRepository
      - remoteRepositoryConfig.commonRepository
      - remoteRepositoryConfig.dockerRepository
      - remoteRepositoryConfig.mavenRepository
      - remoteRepositoryConfig.npmRepository
      - remoteRepositoryConfig.pythonRepository
      - remoteRepositoryConfig.yumRepository
    replaceWarning: every image and package in the repository is deleted with it
    stable: [registryUri]
    fields:
      - {path: mode, assumed: STANDARD_REPOSITORY, synonyms: [[STANDARD_REPOSITORY, MODE_UNSPECIFIED]]}
