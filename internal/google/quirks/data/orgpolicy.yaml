collections:
  folders.policies: {evidence: judgment, id: fullName}
  organizations.customConstraints: {evidence: judgment, id: fullName}
  organizations.policies: {evidence: judgment, id: fullName}
  projects.policies: {evidence: judgment, id: fullName}

holdings:
  evidence: judgment model-labelled
  none: [CustomConstraint, FolderPolicy, OrganizationPolicy, Policy]
