kinds:
  keyRings:
    pattern: '[-\w]{1,63}'
    mustBeEmpty: true
  cryptoKeys:
    pattern: '[-\w]{1,63}'
    required: [purpose]
    defaults: {destroyScheduledDuration: 2592000s, versionTemplate.protectionLevel: SOFTWARE}
    transforms: {rotationPeriod: duration, destroyScheduledDuration: duration}
    cases:
      - when: {purpose: ENCRYPT_DECRYPT}
        defaults: {versionTemplate.algorithm: GOOGLE_SYMMETRIC_ENCRYPTION}
      - when: {rotationPeriod: ''}
        required: [nextRotationTime]
        patterns: {purpose: ENCRYPT_DECRYPT}
    needsMask: true
    methods:
      encrypt: {behaviour: encrypt}
      decrypt: {behaviour: decrypt}
      updatePrimaryVersion: {behaviour: setPrimary}
    mustBeEmpty: true
