types:
  AuthConfig:
    evidence: terraform google_integrations_auth_config
    outputOnly: [creatorEmail, lastModifierEmail]
    also:
      - evidence: judgment model-labelled
        secret: [decryptedCredential.authToken.token, decryptedCredential.jwt.jwt, decryptedCredential.jwt.secret,
          decryptedCredential.oidcToken.token]
  ProductAuthConfig:
    evidence: terraform google_integrations_auth_config
    outputOnly: [creatorEmail, lastModifierEmail]
    also:
      - evidence: judgment model-labelled
        secret: [decryptedCredential.authToken.token, decryptedCredential.jwt.jwt, decryptedCredential.jwt.secret,
          decryptedCredential.oidcToken.token]
