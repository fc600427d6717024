types:
  Agent:
    evidence: terraform google_dialogflow_cx_agent
    immutable: [defaultLanguageCode]
    unread: [enableStackdriverLogging, advancedSettings.loggingSettings, gitIntegrationSettings.githubSettings.accessToken, startPlaybook,
      answerFeedbackSettings]
  AgentGenerativeSettings:
    evidence: terraform google_dialogflow_cx_generative_settings
    unread: [fallbackSettings.promptTemplates]
  ConversationProfile:
    evidence: terraform google_dialogflow_conversation_profile
    unread: [loggingConfig]
  EssentialsAgent:
    evidence: terraform google_dialogflow_agent
    immutable: [defaultLanguageCode]
    unread: [avatarUri, tier]
  Flow:
    evidence: terraform google_dialogflow_cx_flow
    immutable: [languageCode]
    unread: [advancedSettings.loggingSettings, knowledgeConnectorSettings.triggerFulfillment.advancedSettings.loggingSettings]
  GlobalConversationProfile:
    evidence: terraform google_dialogflow_conversation_profile
    unread: [loggingConfig]
  GlobalIntent:
    evidence: terraform google_dialogflow_intent
    immutable: [parentFollowupIntentName]
    sticky: [parentFollowupIntentName]
  Page:
    evidence: terraform google_dialogflow_cx_page
    immutable: [languageCode]
    unread: [knowledgeConnectorSettings.triggerFulfillment.advancedSettings.loggingSettings]
  Playbook:
    evidence: terraform google_dialogflow_cx_playbook
    unread: [playbookType]
  SecuritySetting:
    evidence: terraform google_dialogflow_cx_security_settings
    exclusive: [[retentionStrategy, retentionWindowDays]]
  TestCase:
    evidence: terraform google_dialogflow_cx_test_case
    exclusive: [[testConfig.flow, testConfig.page]]
    outputOnly: [lastTestResult]
  Tool:
    evidence: terraform google_dialogflow_cx_tool_version
    secret: [openApiSpec.authentication.bearerTokenConfig.token]
  ToolVersion:
    evidence: terraform google_dialogflow_cx_tool_version
    secret: [tool.openApiSpec.authentication.bearerTokenConfig.token]
    unread: [tool.openApiSpec.authentication.apiKeyConfig.apiKey, tool.openApiSpec.authentication.oauthConfig.clientSecret,
      tool.openApiSpec.authentication.bearerTokenConfig.token]
  Webhook:
    evidence: terraform google_dialogflow_cx_webhook
    unread: [genericWebService.oauthConfig.clientSecret, serviceDirectory.genericWebService.oauthConfig.clientSecret]
versions:
  v2:
    types:
      Intent:
        evidence: terraform google_dialogflow_intent
        immutable: [parentFollowupIntentName]
        sticky: [parentFollowupIntentName]
  v2beta1:
    types:
      Intent:
        evidence: terraform google_dialogflow_intent
        immutable: [parentFollowupIntentName]
        sticky: [parentFollowupIntentName]
  v3:
    types:
      Intent:
        evidence: terraform google_dialogflow_cx_intent
        immutable: [languageCode]
      Tool:
        evidence: terraform google_dialogflow_cx_tool
        unread: [openApiSpec.authentication.apiKeyConfig.apiKey, openApiSpec.authentication.oauthConfig.clientSecret,
          openApiSpec.authentication.bearerTokenConfig.token]
  v3beta1:
    types:
      Intent:
        evidence: terraform google_dialogflow_cx_intent
        immutable: [languageCode]
      Tool:
        evidence: terraform google_dialogflow_cx_tool
        unread: [openApiSpec.authentication.apiKeyConfig.apiKey, openApiSpec.authentication.oauthConfig.clientSecret,
          openApiSpec.authentication.bearerTokenConfig.token]
