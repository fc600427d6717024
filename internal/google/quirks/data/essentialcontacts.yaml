holdings:
  evidence: judgment model-labelled
  none: [Contact, FolderContact, OrganizationContact]
