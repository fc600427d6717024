types:
  Channel:
    - evidence: terraform google_eventarc_channel
      immutable: [provider]
versions:
  v1:
    types:
      Trigger:
        - evidence: terraform google_eventarc_trigger
          immutable: [transport, channel]
          optional: [destination.cloudRun.region]
