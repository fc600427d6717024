types:
  Certificate:
    evidence: terraform google_certificate_manager_certificate
    exclusive: [[managed, selfManaged]]
    immutable: [managed]
    unread: [selfManaged]
  CertificateMapEntry:
    evidence: terraform google_certificate_manager_certificate_map_entry
    exclusive: [[hostname, matcher]]
    immutable: [hostname, matcher]
