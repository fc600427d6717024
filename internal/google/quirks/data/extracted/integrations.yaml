types:
  AuthConfig:
    evidence: terraform google_integrations_auth_config
    exclusive:
      - [decryptedCredential.authToken, decryptedCredential.jwt, decryptedCredential.oauth2AuthorizationCode,
        decryptedCredential.oauth2ClientCredentials, decryptedCredential.oidcToken, decryptedCredential.serviceAccountCredentials,
        decryptedCredential.usernameAndPassword]
    outputOnly: [creatorEmail, lastModifierEmail]
    also:
      - evidence: judgment model-labelled
        secret: [decryptedCredential.authToken.token, decryptedCredential.jwt.jwt, decryptedCredential.jwt.secret,
          decryptedCredential.oidcToken.token]
  ProductAuthConfig:
    evidence: terraform google_integrations_auth_config
    exclusive:
      - [decryptedCredential.authToken, decryptedCredential.jwt, decryptedCredential.oauth2AuthorizationCode,
        decryptedCredential.oauth2ClientCredentials, decryptedCredential.oidcToken, decryptedCredential.serviceAccountCredentials,
        decryptedCredential.usernameAndPassword]
    outputOnly: [creatorEmail, lastModifierEmail]
    also:
      - evidence: judgment model-labelled
        secret: [decryptedCredential.authToken.token, decryptedCredential.jwt.jwt, decryptedCredential.jwt.secret,
          decryptedCredential.oidcToken.token]
