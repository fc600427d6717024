holdings:
  evidence: judgment model-labelled
  data: [Folder, Repository, TeamFolder, Workspace]
  none: [CompilationResult, ReleaseConfig, WorkflowConfig, WorkflowInvocation]
