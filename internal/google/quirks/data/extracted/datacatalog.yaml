types:
  PolicyTag:
    evidence: discovery projects.locations.taxonomies.policyTags.patch
    update: {paths: [description, displayName, parentPolicyTag]}
