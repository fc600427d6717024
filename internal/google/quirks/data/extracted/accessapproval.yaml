types:
  FolderAccessApprovalSettings:
    evidence: terraform google_folder_access_approval_settings
    unordered: [notificationEmails, enrolledServices]
  OrganizationAccessApprovalSettings:
    evidence: terraform google_organization_access_approval_settings
    unordered: [notificationEmails, enrolledServices]
  ProjectAccessApprovalSettings:
    evidence: terraform google_project_access_approval_settings
    unordered: [notificationEmails, enrolledServices]
