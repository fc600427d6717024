types:
  AuthConfig:
    - evidence: terraform google_integrations_auth_config
      exclusive:
        - [decryptedCredential.authToken, decryptedCredential.jwt, decryptedCredential.oauth2AuthorizationCode,
          decryptedCredential.oauth2ClientCredentials, decryptedCredential.oidcToken, decryptedCredential.serviceAccountCredentials,
          decryptedCredential.usernameAndPassword]
  ProductAuthConfig:
    - evidence: terraform google_integrations_auth_config
      exclusive:
        - [decryptedCredential.authToken, decryptedCredential.jwt, decryptedCredential.oauth2AuthorizationCode,
          decryptedCredential.oauth2ClientCredentials, decryptedCredential.oidcToken, decryptedCredential.serviceAccountCredentials,
          decryptedCredential.usernameAndPassword]
