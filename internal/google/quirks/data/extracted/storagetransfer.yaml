types:
  AgentPool:
    evidence: discovery projects.agentPools.patch
    update: {paths: [bandwidthLimit, displayName]}
