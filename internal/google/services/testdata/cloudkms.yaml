key ring and keys:
  - declare:
      ring cloudkms/v1:KeyRing: {keyRingId: Main_Ring}
      data cloudkms/v1:CryptoKey:
        keyRingId: ${ring.name}
        purpose: ENCRYPT_DECRYPT
        rotationPeriod: 7776000s
        nextRotationTime: "2100-01-01T00:00:00Z"
        labels: {team: db}
      signer cloudkms/v1:CryptoKey: {keyRingId: "${ring.name}", purpose: ASYMMETRIC_SIGN, versionTemplate: {algorithm: EC_SIGN_P256_SHA256}}
    calls: [keyRings.create, cryptoKeys.create, cryptoKeys.create]
    holds: {data: {versionTemplate: {algorithm: GOOGLE_SYMMETRIC_ENCRYPTION, protectionLevel: SOFTWARE}, destroyScheduledDuration: 2592000s}}
  - set: {data.versionTemplate.protectionLevel: SOFTWARE, data.destroyScheduledDuration: 2592000s}
    calls: []
  - set: {data.rotationPeriod: 2592000s, data.labels.team: null, signer.versionTemplate.algorithm: EC_SIGN_P384_SHA384}
    plan: [update data labels.team rotationPeriod, update signer versionTemplate.algorithm]
    calls: [cryptoKeys.patch, cryptoKeys.patch]
    holds: {data: {rotationPeriod: 2592000s, labels: null}, signer: {versionTemplate: {algorithm: EC_SIGN_P384_SHA384}}}
  - drift: {data: {rotationPeriod: 86400s}}
    plan: [update data rotationPeriod]
    holds: {data: {rotationPeriod: 2592000s}}
  # Each rotation moves this on, and putting it back would rotate the key again.
  - drift: {data: {nextRotationTime: "2100-01-31T00:00:00Z"}}
    calls: []
  - set: {data.versionTemplate.protectionLevel: HSM}
    plan: [replace data versionTemplate.protectionLevel]
    warns: cannot decrypt
    calls: [cryptoKeys.create]
