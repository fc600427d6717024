types:
  SupportEventSubscription:
    evidence: discovery organizations.supportEventSubscriptions.patch
    update: {paths: [pubSubTopic]}
