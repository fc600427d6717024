collections:
  organizations.locations.firewallEndpoints: {evidence: judgment, name: FirewallEndpoint}
  organizations.locations.securityProfileGroups: {evidence: judgment, name: SecurityProfileGroup}
  organizations.locations.securityProfiles: {evidence: judgment, name: SecurityProfile}

holdings:
  evidence: judgment model-labelled
  none: [AddressGroup, AuthorizationPolicy, AuthzPolicy, BackendAuthenticationConfig, ClientTlsPolicy, DnsThreatDetector,
    FirewallEndpoint, FirewallEndpointAssociation, GatewaySecurityPolicy, InterceptDeployment, InterceptDeploymentGroup,
    InterceptEndpointGroup, InterceptEndpointGroupAssociation, MirroringDeployment, MirroringDeploymentGroup,
    MirroringEndpointGroup, MirroringEndpointGroupAssociation, OrganizationAddressGroup, OrganizationWildfireVerdictChangeRequest,
    ProjectFirewallEndpoint, ProjectSecurityProfile, ProjectSecurityProfileGroup, RateLimitPolicy, Rule, SacAttachment, SacRealm,
    SecurityProfile, SecurityProfileGroup, ServerTlsPolicy, TlsInspectionPolicy, UrlList, WildfireVerdictChangeRequest]
