holdings:
  evidence: judgment model-labelled
  data: [Tenant]
  none: [DefaultSupportedIdpConfig, InboundSamlConfig, OauthIdpConfig, TenantDefaultSupportedIdpConfig, TenantInboundSamlConfig,
    TenantOauthIdpConfig]
