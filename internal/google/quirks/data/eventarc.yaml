holdings:
  evidence: judgment model-labelled
  none: [Channel, ChannelConnection, Enrollment, GoogleApiSource, MessageBus, Pipeline, Trigger]
