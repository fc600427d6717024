types:
  Channel:
    evidence: terraform google_eventarc_channel
    immutable: [provider]
    also:
      - evidence: judgment model-labelled
        secret: [activationToken]
  Pipeline:
    evidence: terraform google_eventarc_pipeline
    not: {required: ["destinations[*].networkConfig.networkAttachment"]}
versions:
  v1:
    types:
      Trigger:
        evidence: terraform google_eventarc_trigger
        immutable: ["eventFilters[*].attribute", "eventFilters[*].value", transport, channel]
        outputOnly: [destination.cloudFunction]
        sticky: [transport]
        not: {required: [destination.cloudRun.region]}
