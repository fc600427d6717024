types:
  Contact:
    evidence: terraform google_essential_contacts_contact
    immutable: [email]
  FolderContact:
    evidence: terraform google_essential_contacts_contact
    immutable: [email]
  OrganizationContact:
    evidence: terraform google_essential_contacts_contact
    immutable: [email]
