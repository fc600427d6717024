kinds:
  repositories:
    required: [format]
    defaults: {mode: STANDARD_REPOSITORY, vulnerabilityScanningConfig.enablementState: SCANNING_DISABLED}
    computed: {registryUri: '{location}-{.format|lower}.pkg.dev/{project}/{id}'}
    cases:
      - when: {mode: REMOTE_REPOSITORY}
        required: [remoteRepositoryConfig]
    immutable:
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
