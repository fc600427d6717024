types:
  TagKey:
    - evidence: terraform google_tags_tag_key
      immutable: [purpose, purposeData]
versions:
  v2:
    types:
      Folder:
        - evidence: discovery folders.patch
          maskPaths: [displayName]
  v2beta1:
    types:
      Folder:
        - evidence: discovery folders.patch
          maskPaths: [displayName]
  v3:
    types:
      Folder:
        - evidence: discovery folders.patch
          maskPaths: [displayName, etag]
