types:
  Group:
    - evidence: terraform google_cloud_identity_group
      immutable: [groupKey]
  Policy:
    - evidence: terraform google_cloud_identity_policy
      immutable: [policyQuery]
versions:
  v1:
    types:
      Group:
        - evidence: discovery groups.patch
          maskPaths: [description, displayName, labels]
      Membership:
        - evidence: terraform google_cloud_identity_group_membership
          optional: [preferredMemberKey]
  v1beta1:
    types:
      Group:
        - evidence: discovery groups.patch
          maskPaths: [description, displayName, dynamicGroupMetadata, labels, posixGroups]
      Membership:
        - evidence: terraform google_cloud_identity_group_membership
          exclusive: [[memberKey, preferredMemberKey]]
