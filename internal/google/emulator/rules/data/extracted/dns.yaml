types:
  ManagedZone:
    - evidence: terraform google_dns_managed_zone
      immutable: [dnsName, visibility, reverseLookupConfig]
  ResponsePolicyRule:
    - evidence: terraform google_dns_response_policy_rule
      exclusive: [[behavior, localData]]
