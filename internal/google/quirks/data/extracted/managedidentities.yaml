types:
  Backup:
    evidence: discovery projects.locations.global.domains.backups.patch
    update: {paths: [labels]}
  Domain:
    evidence: discovery projects.locations.global.domains.patch
    update: {paths: [auditLogsEnabled, authorizedNetworks, labels, locations]}
    also:
      - evidence: terraform google_active_directory_domain
        immutable: [reservedIpRange]
        unordered: [authorizedNetworks]
      - evidence: judgment model-labelled
        secret: ["trusts[*].trustHandshakeSecret"]
  DomainTrust:
    evidence: terraform google_active_directory_domain_trust
    unordered: [targetDnsIpAddresses]
    also:
      - evidence: judgment model-labelled
        createOnly: [targetDnsIpAddresses]
  Peering:
    evidence: discovery projects.locations.global.peerings.patch
    update: {paths: [labels]}
    also:
      - evidence: terraform google_active_directory_peering
        immutable: [authorizedNetwork, domainResource]
versions:
  v1:
    types:
      Domain:
        evidence: terraform google_active_directory_domain
        immutable: [admin]
  v1beta1:
    types:
      Domain:
        evidence: terraform google_active_directory_domain
        immutable: [admin]
