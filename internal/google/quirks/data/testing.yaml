holdings:
  evidence: judgment model-labelled
  none: [DeviceSession, TestMatrix]
