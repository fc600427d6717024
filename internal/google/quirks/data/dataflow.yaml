holdings:
  evidence: judgment model-labelled
  none: [ConfigStoreSetting, FolderConfigStoreSetting, GlobalJob, Job, OrganizationConfigStoreSetting]
