types:
  SupportEventSubscription:
    - evidence: discovery organizations.supportEventSubscriptions.patch
      maskPaths: [pubSubTopic]
