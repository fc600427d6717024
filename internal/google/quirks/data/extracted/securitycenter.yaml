types:
  FolderEventThreatDetectionSettingCustomModule:
    evidence: terraform google_scc_event_threat_detection_custom_module
    immutable: [type]
    limits: {parent: 1}
  FolderSecurityHealthAnalyticsSettingCustomModule:
    evidence: terraform google_scc_folder_custom_module
    createOnly: [displayName]
    limits: {parent: 1}
  OrganizationEventThreatDetectionSettingCustomModule:
    evidence: terraform google_scc_event_threat_detection_custom_module
    immutable: [type]
    limits: {parent: 1}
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
