holdings:
  evidence: judgment model-labelled
  none: [FolderReplay, OrgPolicyViolationsPreview, OrganizationReplay, Replay]
