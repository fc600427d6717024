types:
  AccessLevel:
    evidence: terraform google_access_context_manager_access_level
    exclusive: [[basic, custom]]
    limits: {parent: 1}
  AccessPolicy:
    evidence: terraform google_access_context_manager_access_policy
    immutable: [parent]
  AuthorizedOrgsDesc:
    evidence: discovery accessPolicies.authorizedOrgsDescs.patch
    update: {paths: [orgs]}
    also:
      - evidence: terraform google_access_context_manager_authorized_orgs_desc
        immutable: [assetType, authorizationDirection, authorizationType]
        limits: {parent: 1}
  GcpUserAccessBinding:
    evidence: discovery organizations.gcpUserAccessBindings.patch
    update: {paths: [accessLevels, dryRunAccessLevels, scopedAccessSettings, sessionSettings]}
    also:
      - evidence: terraform google_access_context_manager_gcp_user_access_binding
        exclusive: [[groupKey, principal]]
  ServicePerimeter:
    evidence: terraform google_access_context_manager_service_perimeter
    immutable: [perimeterType]
    limits: {parent: 1}
    unordered: [status.resources, status.accessLevels, status.restrictedServices, status.vpcAccessibleServices.allowedServices]
versions:
  v1:
    types:
      AccessPolicy:
        evidence: terraform google_access_context_manager_access_policy
        immutable: [scopes]
      ServicePerimeter:
        evidence: terraform google_access_context_manager_service_perimeter
        unordered: ["status.ingressPolicies[*].ingressFrom.identities", "status.ingressPolicies[*].ingressTo.resources",
          "status.egressPolicies[*].egressFrom.identities", "status.egressPolicies[*].egressTo.resources",
          "status.egressPolicies[*].egressTo.externalResources", spec.resources, spec.accessLevels, spec.restrictedServices,
          spec.vpcAccessibleServices.allowedServices, "spec.ingressPolicies[*].ingressFrom.identities",
          "spec.ingressPolicies[*].ingressTo.resources", "spec.egressPolicies[*].egressFrom.identities",
          "spec.egressPolicies[*].egressTo.resources", "spec.egressPolicies[*].egressTo.externalResources"]
