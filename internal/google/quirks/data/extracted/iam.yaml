types:
  Provider:
    evidence: terraform google_iam_workload_identity_pool_provider
    exclusive: [[aws, oidc, saml, x509]]
    update: {deep: [oidc.allowedAudiences, oidc.issuerUri, oidc.jwksJson]}
  Token:
    evidence: terraform google_iam_workforce_pool_provider_scim_token
    secret: [securityToken]
  WorkforcePoolProvider:
    evidence: terraform google_iam_workforce_pool_provider
    exclusive: [[oidc, saml]]
    secret: [extendedAttributesOauth2Client.clientSecret.value.plainText, extraAttributesOauth2Client.clientSecret.value.plainText,
      oidc.clientSecret.value.plainText]
    not: {required: [oidc.webSsoConfig]}
  WorkloadIdentityPool:
    evidence: terraform google_iam_workload_identity_pool
    exclusive: [[inlineCertificateIssuanceConfig.caPools, inlineCertificateIssuanceConfig.useDefaultSharedCa]]
