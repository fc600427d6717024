types:
  Project: {evidence: discovery its delete method, holdsName: good}
  TagKey: &hidden {evidence: recording, missingWhen: [{status: 403, message: may not exist}]}
  TagValue: *hidden

collections:
  projects: {evidence: judgment, id: body, idArg: projectId, idPattern: '[a-z][-a-z0-9]{4,28}[a-z0-9]'}

holdings:
  evidence: judgment model-labelled
  data: [Project]
  none: [TagBinding, TagHold,
    Boundary, CapabilityConfig, Folder, FolderBoundary, FolderCapabilityConfig, Lien, OrganizationCapabilityConfig, TagKey,
    TagValue]
