types:
  AuthProvider:
    evidence: terraform google_agent_identity_auth_provider
    exclusive: [[authProviderTypeParams.apiKey, authProviderTypeParams.threeLeggedOauth, authProviderTypeParams.twoLeggedOauth]]
