types:
  ManagedZone:
    evidence: terraform google_dns_managed_zone
    unordered: [forwardingConfig.targetNameServers]
  Policy:
    evidence: terraform google_dns_policy
    unordered: [alternativeNameServerConfig.targetNameServers, networks]
