types:
  Repository:
    evidence: judgment
    listsWhole: true
    everything:
      - {path: cleanupPolicies.*.condition.tagPrefixes, means: every tag}
      - {path: cleanupPolicies.*.condition.packageNamePrefixes, means: every package}
      - {path: cleanupPolicies.*.condition.versionNamePrefixes, means: every version}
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

collections:
  projects.locations.repositories: {evidence: judgment, idPattern: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'}

holdings:
  evidence: judgment model-labelled
  data: [Attachment, Repository]
  none: [Rule, Tag]
  except:
    Repository: [{path: mode, is: VIRTUAL_REPOSITORY}]
