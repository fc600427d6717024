types:
  Trigger: {evidence: judgment, listsWhole: true}

holdings:
  evidence: judgment model-labelled
  none: [Channel, ChannelConnection, Enrollment, GoogleApiSource, MessageBus, Pipeline, Trigger]
