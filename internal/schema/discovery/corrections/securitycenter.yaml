versions:
  v1:
    organizations.eventThreatDetectionSettings.customModules: {name: OrganizationEventThreatDetectionSettingCustomModule}
    folders.eventThreatDetectionSettings.customModules: {name: FolderEventThreatDetectionSettingCustomModule}
    projects.eventThreatDetectionSettings.customModules: {name: ProjectEventThreatDetectionSettingCustomModule}
    organizations.securityHealthAnalyticsSettings.customModules: {name: OrganizationSecurityHealthAnalyticsSettingCustomModule}
    folders.securityHealthAnalyticsSettings.customModules: {name: FolderSecurityHealthAnalyticsSettingCustomModule}
    projects.securityHealthAnalyticsSettings.customModules: {name: ProjectSecurityHealthAnalyticsSettingCustomModule}
    organizations.bigQueryExports: {name: OrganizationBigQueryExport}
    folders.bigQueryExports: {name: FolderBigQueryExport}
    projects.bigQueryExports: {name: ProjectBigQueryExport}
    organizations.muteConfigs: {name: OrganizationMuteConfig}
    folders.muteConfigs: {name: FolderMuteConfig}
    projects.muteConfigs: {name: MuteConfig}
