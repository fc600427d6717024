types:
  Backup:
    - evidence: discovery projects.locations.global.domains.backups.patch
      maskPaths: [labels]
  Domain:
    - evidence: discovery projects.locations.global.domains.patch
      maskPaths: [auditLogsEnabled, authorizedNetworks, labels, locations]
    - evidence: terraform google_active_directory_domain
      immutable: [reservedIpRange]
  Peering:
    - evidence: discovery projects.locations.global.peerings.patch
      maskPaths: [labels]
    - evidence: terraform google_active_directory_peering
      immutable: [authorizedNetwork, domainResource]
versions:
  v1:
    types:
      Domain:
        - evidence: terraform google_active_directory_domain
          immutable: [admin]
  v1beta1:
    types:
      Domain:
        - evidence: terraform google_active_directory_domain
          immutable: [admin]
