types:
  PolicyTag:
    - evidence: discovery projects.locations.taxonomies.policyTags.patch
      maskPaths: [description, displayName, parentPolicyTag]
