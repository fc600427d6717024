collections:
  organizations.locations.deidentifyTemplates: {evidence: judgment, name: OrganizationsDeidentifyTemplate}

holdings:
  evidence: judgment model-labelled
  data: [DiscoveryConfig, DlpJob, GlobalDlpJob, OrganizationDiscoveryConfig]
  none: [Connection, ContentPolicy, DeidentifyTemplate, GlobalDeidentifyTemplate, GlobalInspectTemplate, GlobalJobTrigger,
    GlobalStoredInfoType, InspectTemplate, JobTrigger, OrganizationConnection, OrganizationDeidentifyTemplate,
    OrganizationGlobalInspectTemplate, OrganizationGlobalStoredInfoType, OrganizationInspectTemplate, OrganizationJobTrigger,
    OrganizationStoredInfoType, OrganizationsDeidentifyTemplate, StoredInfoType]
