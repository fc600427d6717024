types:
  App:
    evidence: terraform google_ces_app
    limits: {parent: 1}
  Evaluation:
    evidence: terraform google_ces_evaluation
    not:
      required: ["golden.turns[*].steps[*].expectation.agentTransfer.targetAgent",
        "scenario.scenarioExpectations[*].toolExpectation.expectedToolCall",
        "scenario.scenarioExpectations[*].toolExpectation.expectedToolCall.toolsetTool.toolset",
        "scenario.scenarioExpectations[*].toolExpectation.mockToolResponse",
        "scenario.scenarioExpectations[*].toolExpectation.mockToolResponse.toolsetTool.toolset"]
  Toolset:
    evidence: terraform google_ces_toolset
    outputOnly: [openApiToolset.url]
    not: {required: [openApiToolset.apiAuthentication.bearerTokenConfig.token, mcpToolset.apiAuthentication.bearerTokenConfig.token]}
