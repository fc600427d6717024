versions:
  v1:
    collections:
      organizations.eventThreatDetectionSettings.customModules:
        {evidence: judgment, name: OrganizationEventThreatDetectionSettingCustomModule}
      folders.eventThreatDetectionSettings.customModules: {evidence: judgment, name: FolderEventThreatDetectionSettingCustomModule}
      projects.eventThreatDetectionSettings.customModules: {evidence: judgment, name: ProjectEventThreatDetectionSettingCustomModule}
      organizations.securityHealthAnalyticsSettings.customModules:
        {evidence: judgment, name: OrganizationSecurityHealthAnalyticsSettingCustomModule}
      folders.securityHealthAnalyticsSettings.customModules:
        {evidence: judgment, name: FolderSecurityHealthAnalyticsSettingCustomModule}
      projects.securityHealthAnalyticsSettings.customModules:
        {evidence: judgment, name: ProjectSecurityHealthAnalyticsSettingCustomModule}
      organizations.bigQueryExports: {evidence: judgment, name: OrganizationBigQueryExport}
      folders.bigQueryExports: {evidence: judgment, name: FolderBigQueryExport}
      projects.bigQueryExports: {evidence: judgment, name: ProjectBigQueryExport}
      organizations.muteConfigs: {evidence: judgment, name: OrganizationMuteConfig}
      folders.muteConfigs: {evidence: judgment, name: FolderMuteConfig}
      projects.muteConfigs: {evidence: judgment, name: MuteConfig}

holdings:
  evidence: judgment model-labelled
  data: [Source]
  none: [FolderBigQueryExport, FolderEventThreatDetectionSettingCustomModule, FolderMuteConfig, FolderNotificationConfig,
    FolderSecurityHealthAnalyticsSettingCustomModule, MuteConfig, NotificationConfig, OrganizationBigQueryExport,
    OrganizationEventThreatDetectionSettingCustomModule, OrganizationMuteConfig, OrganizationNotificationConfig,
    OrganizationSecurityHealthAnalyticsSettingCustomModule, ProjectBigQueryExport, ProjectEventThreatDetectionSettingCustomModule,
    ProjectSecurityHealthAnalyticsSettingCustomModule]
