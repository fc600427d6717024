types:
  Key:
    also:
      - evidence: discovery
        everything:
          - {path: restrictions.apiTargets, means: every API}
          - {path: "restrictions.apiTargets[*].methods", means: every method}
      - evidence: judgment
        everything:
          - {path: restrictions.serverKeyRestrictions.allowedIps, means: every address}
          - {path: restrictions.browserKeyRestrictions.allowedReferrers, means: every site}
    evidence: discovery its delete method
    gone: {deleteTime: ["*"]}
    holdsName: 30 days

holdings:
  evidence: judgment model-labelled
  none: [Key]
