holdings:
  evidence: judgment model-labelled
  data: [Stream]
  none: [ConnectionProfile, PrivateConnection, Route]
