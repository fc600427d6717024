types:
  ManagedZone:
    evidence: terraform google_dns_managed_zone
    unordered: [forwardingConfig.targetNameServers]
  Policy:
    evidence: terraform google_dns_policy
    unordered: [alternativeNameServerConfig.targetNameServers, networks]
  ResponsePolicyRule:
    evidence: terraform google_dns_response_policy_rule
    exclusive: [[behavior, localData]]
