types:
  Instance:
    evidence: terraform google_looker_instance
    immutable: [platformEdition]
    not: {required: ["pscConfig.serviceAttachments[*].targetServiceAttachmentUri"]}
