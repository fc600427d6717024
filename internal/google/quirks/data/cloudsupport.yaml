holdings:
  evidence: judgment model-labelled
  data: [Case, Comment]
  none: [SupportEventSubscription]
