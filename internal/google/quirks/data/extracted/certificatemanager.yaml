types:
  Certificate:
    evidence: terraform google_certificate_manager_certificate
    immutable: [managed]
    unread: [selfManaged]
  CertificateMapEntry:
    evidence: terraform google_certificate_manager_certificate_map_entry
    immutable: [hostname, matcher]
