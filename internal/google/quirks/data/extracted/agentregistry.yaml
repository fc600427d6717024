types:
  Service:
    evidence: terraform google_agent_registry_service
    exclusive: [[agentSpec, endpointSpec, mcpServerSpec]]
