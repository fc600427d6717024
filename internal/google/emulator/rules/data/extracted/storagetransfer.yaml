types:
  AgentPool:
    - evidence: discovery projects.agentPools.patch
      maskPaths: [bandwidthLimit, displayName]
