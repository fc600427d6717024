types:
  Folder:
    evidence: discovery folders.move
    setters: &move [{method: move, sets: [{path: parent, as: destinationParent}]}]
    fields: &inherits [{path: parent, warning: it loses the grants and policies of the old parent and inherits those of the new}]
  Project: {evidence: discovery its delete method, holdsName: good}
  TagBinding:
    evidence: judgment
    clashes: [{same: [parent], reason: a resource takes one value of each tag key}]
  TagKey: &hidden {evidence: recording, missingWhen: [{status: 403, message: may not exist}]}
  TagValue: *hidden

versions:
  v3: # in the older versions, the general update moves a project
    types:
      Project: {evidence: discovery projects.move, setters: *move, fields: *inherits}

collections:
  projects: {evidence: judgment, id: body, idArg: projectId, idPattern: '[a-z][-a-z0-9]{4,28}[a-z0-9]'}

holdings:
  evidence: judgment model-labelled
  data: [Project]
  none: [TagBinding, TagHold,
    Boundary, CapabilityConfig, Folder, FolderBoundary, FolderCapabilityConfig, Lien, OrganizationCapabilityConfig, TagKey,
    TagValue]
