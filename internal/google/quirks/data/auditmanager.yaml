holdings:
  evidence: judgment model-labelled
  none: [AuditSchedule, FolderAuditSchedule, OrganizationAuditSchedule]
