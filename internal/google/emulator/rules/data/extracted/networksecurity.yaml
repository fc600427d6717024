types:
  AddressGroup:
    - evidence: terraform google_network_security_address_group
      immutable: [capacity]
  BackendAuthenticationConfig:
    - evidence: terraform google_network_security_backend_authentication_config
      immutable: [clientCertificate, trustConfig]
  DnsThreatDetector:
    - evidence: terraform google_network_security_dns_threat_detector
      immutable: [provider]
  OrganizationAddressGroup:
    - evidence: terraform google_network_security_address_group
      immutable: [capacity]
  ProjectSecurityProfile:
    - evidence: terraform google_network_security_security_profile
      exclusive: [[customInterceptProfile, customMirroringProfile, threatPreventionProfile, urlFilteringProfile]]
  SecurityProfile:
    - evidence: terraform google_network_security_security_profile
      exclusive: [[customInterceptProfile, customMirroringProfile, threatPreventionProfile, urlFilteringProfile]]
  ServerTlsPolicy:
    - evidence: terraform google_network_security_server_tls_policy
      immutable: [mtlsPolicy.clientValidationMode, mtlsPolicy.clientValidationTrustConfig]
