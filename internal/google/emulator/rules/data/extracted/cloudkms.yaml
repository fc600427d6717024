types:
  CryptoKey:
    - evidence: terraform google_kms_crypto_key
      immutable: [versionTemplate.protectionLevel]
