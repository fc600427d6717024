types:
  AddressGroup:
    evidence: terraform google_network_security_address_group
    immutable: [capacity]
  AuthzPolicy:
    evidence: terraform google_network_security_authz_policy
    not:
      required: [target.resources, "httpRules[*].from.sources[*].resources[*].tagValueIdSet.ids",
        "httpRules[*].from.notSources[*].resources[*].tagValueIdSet.ids"]
  BackendAuthenticationConfig:
    evidence: terraform google_network_security_backend_authentication_config
    immutable: [clientCertificate, trustConfig]
  DnsThreatDetector:
    evidence: terraform google_network_security_dns_threat_detector
    immutable: [provider]
    not: {required: [provider]}
  GatewaySecurityPolicy:
    evidence: terraform google_network_security_gateway_security_policy
    unread: [tlsInspectionPolicy]
  OrganizationAddressGroup:
    evidence: terraform google_network_security_address_group
    immutable: [capacity]
  ProjectSecurityProfile:
    evidence: terraform google_network_security_security_profile
    exclusive: [[customInterceptProfile, customMirroringProfile, threatPreventionProfile, urlFilteringProfile]]
    unordered: [threatPreventionProfile.severityOverrides, threatPreventionProfile.threatOverrides,
      threatPreventionProfile.antivirusOverrides, urlFilteringProfile.urlFilters]
    not: {required: ["urlFilteringProfile.urlFilters[*].urls"]}
  Rule:
    evidence: terraform google_network_security_gateway_security_policy_rule
    limits: {parent: 1}
  SecurityProfile:
    evidence: terraform google_network_security_security_profile
    exclusive: [[customInterceptProfile, customMirroringProfile, threatPreventionProfile, urlFilteringProfile]]
    unordered: [threatPreventionProfile.severityOverrides, threatPreventionProfile.threatOverrides,
      threatPreventionProfile.antivirusOverrides, urlFilteringProfile.urlFilters]
    not: {required: ["urlFilteringProfile.urlFilters[*].urls"]}
  ServerTlsPolicy:
    evidence: terraform google_network_security_server_tls_policy
    immutable: [mtlsPolicy.clientValidationMode, mtlsPolicy.clientValidationTrustConfig]
