types:
  FolderEventThreatDetectionSettingCustomModule:
    - evidence: terraform google_scc_event_threat_detection_custom_module
      immutable: [type]
  FolderSecurityHealthAnalyticsSettingCustomModule:
    - evidence: terraform google_scc_folder_custom_module
      immutable: [displayName]
  OrganizationEventThreatDetectionSettingCustomModule:
    - evidence: terraform google_scc_event_threat_detection_custom_module
      immutable: [type]
  OrganizationSecurityHealthAnalyticsSettingCustomModule:
    - evidence: terraform google_scc_organization_custom_module
      immutable: [displayName]
  ProjectEventThreatDetectionSettingCustomModule:
    - evidence: terraform google_scc_event_threat_detection_custom_module
      immutable: [type]
  ProjectSecurityHealthAnalyticsSettingCustomModule:
    - evidence: terraform google_scc_project_custom_module
      immutable: [displayName]
