# A key can be deleted only once all its versions have been destroyed and deleted, which
# takes weeks and cannot be undone, and a ring only after its keys. Both are left standing.
types:
  KeyRing:
    evidence: judgment
    listsWhole: true
    forget: true
  CryptoKey:
    evidence: judgment
    forget: true
    replace: [purpose, versionTemplate.protectionLevel]
    replaceWarning: the new key cannot decrypt or verify what the old one encrypted or signed; the old key stays, unmanaged
    unread: [nextRotationTime] # each rotation moves it on
    fields:
      - {path: destroyScheduledDuration, assumed: 2592000s}
      - {path: versionTemplate.protectionLevel, assumed: SOFTWARE}
    # A mask may not name the whole template, whose protection level is fixed.
    update: {maskStyle: leaf}

collections:
  projects.locations.keyRings: {evidence: judgment, idPattern: '[-\w]{1,63}'}
  projects.locations.keyRings.cryptoKeys: {evidence: judgment, idPattern: '[-\w]{1,63}'}

holdings:
  evidence: judgment model-labelled
  data: [CryptoKey, CryptoKeyVersion, KeyHandle, KeyRing, SingleTenantHsmInstance]
  none: [EkmConnection, ImportJob, Proposal]
