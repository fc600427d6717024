types:
  Token:
    evidence: terraform google_iam_workforce_pool_provider_scim_token
    secret: [securityToken]
  WorkforcePoolProvider:
    evidence: terraform google_iam_workforce_pool_provider
    secret: [extendedAttributesOauth2Client.clientSecret.value.plainText, extraAttributesOauth2Client.clientSecret.value.plainText,
      oidc.clientSecret.value.plainText]
    not: {required: [oidc.webSsoConfig]}
