types:
  Provider:
    - evidence: terraform google_iam_workload_identity_pool_provider
      exclusive: [[aws, oidc, saml, x509]]
  WorkforcePoolProvider:
    - evidence: terraform google_iam_workforce_pool_provider
      exclusive: [[oidc, saml]]
      optional: [oidc.webSsoConfig]
  WorkloadIdentityPool:
    - evidence: terraform google_iam_workload_identity_pool
      exclusive: [[inlineCertificateIssuanceConfig.caPools, inlineCertificateIssuanceConfig.useDefaultSharedCa]]
