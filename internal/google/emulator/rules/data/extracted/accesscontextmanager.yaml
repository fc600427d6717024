types:
  AccessLevel:
    - evidence: terraform google_access_context_manager_access_level
      exclusive: [[basic, custom]]
  AccessPolicy:
    - evidence: terraform google_access_context_manager_access_policy
      immutable: [parent]
  AuthorizedOrgsDesc:
    - evidence: discovery accessPolicies.authorizedOrgsDescs.patch
      maskPaths: [orgs]
    - evidence: terraform google_access_context_manager_authorized_orgs_desc
      immutable: [assetType, authorizationDirection, authorizationType]
  GcpUserAccessBinding:
    - evidence: discovery organizations.gcpUserAccessBindings.patch
      maskPaths: [accessLevels, dryRunAccessLevels, scopedAccessSettings, sessionSettings]
    - evidence: terraform google_access_context_manager_gcp_user_access_binding
      exclusive: [[groupKey, principal]]
  ServicePerimeter:
    - evidence: terraform google_access_context_manager_service_perimeter
      immutable: [perimeterType]
versions:
  v1:
    types:
      AccessPolicy:
        - evidence: terraform google_access_context_manager_access_policy
          immutable: [scopes]
