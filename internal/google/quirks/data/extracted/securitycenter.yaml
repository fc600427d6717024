types:
  FolderEventThreatDetectionSettingCustomModule:
    evidence: terraform google_scc_event_threat_detection_custom_module
    immutable: [type]
    limits: {parent: 1}
  FolderNotificationConfig:
    evidence: terraform google_scc_folder_notification_config
    update: {deep: [streamingConfig.filter]}
  FolderSecurityHealthAnalyticsSettingCustomModule:
    evidence: terraform google_scc_folder_custom_module
    createOnly: [displayName]
    limits: {parent: 1}
  NotificationConfig:
    evidence: terraform google_scc_project_notification_config
    update: {deep: [streamingConfig.filter]}
  OrganizationEventThreatDetectionSettingCustomModule:
    evidence: terraform google_scc_event_threat_detection_custom_module
    immutable: [type]
    limits: {parent: 1}
  OrganizationNotificationConfig:
    evidence: terraform google_scc_notification_config
    update: {deep: [streamingConfig.filter]}
  OrganizationSecurityHealthAnalyticsSettingCustomModule:
    evidence: terraform google_scc_organization_custom_module
    createOnly: [displayName]
    limits: {parent: 1}
  ProjectEventThreatDetectionSettingCustomModule:
    evidence: terraform google_scc_event_threat_detection_custom_module
    immutable: [type]
    limits: {parent: 1}
  ProjectSecurityHealthAnalyticsSettingCustomModule:
    evidence: terraform google_scc_project_custom_module
    createOnly: [displayName]
    limits: {parent: 1}
