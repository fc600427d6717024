types:
  AspectType:
    evidence: terraform google_dataplex_aspect_type
    not: {required: [metadataTemplate]}
  DataScan:
    evidence: terraform google_dataplex_datascan
    exclusive:
      - [data.entity, data.resource]
      - [dataDiscoverySpec, dataDocumentationSpec, dataProfileSpec, dataQualitySpec]
      - [executionIdentity.dataplexServiceAgent, executionIdentity.serviceAccount, executionIdentity.userCredential]
      - [executionSpec.trigger.onDemand, executionSpec.trigger.oneTime, executionSpec.trigger.schedule]
    immutable: [data]
    not: {required: [dataQualitySpec.rules]}
  EntryLink:
    evidence: terraform google_dataplex_entry_link
    not: {required: ["entryReferences[*].type"]}
    update: {whole: true}
  Task:
    evidence: terraform google_dataplex_task
    exclusive: [[notebook, spark]]
