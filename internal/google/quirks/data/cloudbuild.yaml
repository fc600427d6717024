collections:
  projects.locations.triggers: {evidence: judgment, id: server, idField: id}

holdings:
  evidence: judgment model-labelled
  none: [BitbucketServerConfig, Build, Connection, GithubEnterpriseConfig, GlobalBuild, GlobalGithubEnterpriseConfig,
    GlobalTrigger, Repository, Trigger, WorkerPool]
