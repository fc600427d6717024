types:
  Instance:
    evidence: terraform google_looker_instance
    immutable: [platformEdition]
    timeout: 90m
    not: {required: ["pscConfig.serviceAttachments[*].targetServiceAttachmentUri"]}
    update:
      deep: [adminSettings.allowedEmailDomains, controlledEgressConfig.marketplaceEnabled, controlledEgressConfig.egressFqdns,
        pscConfig.allowedVpcs, pscConfig.serviceAttachments]
