types:
  Agent:
    - evidence: terraform google_dialogflow_cx_agent
      immutable: [defaultLanguageCode]
  EssentialsAgent:
    - evidence: terraform google_dialogflow_agent
      immutable: [defaultLanguageCode]
  GlobalIntent:
    - evidence: terraform google_dialogflow_intent
      immutable: [parentFollowupIntentName]
  SecuritySetting:
    - evidence: terraform google_dialogflow_cx_security_settings
      exclusive: [[retentionStrategy, retentionWindowDays]]
  TestCase:
    - evidence: terraform google_dialogflow_cx_test_case
      exclusive: [[testConfig.flow, testConfig.page]]
versions:
  v2:
    types:
      Intent:
        - evidence: terraform google_dialogflow_intent
          immutable: [parentFollowupIntentName]
  v2beta1:
    types:
      Intent:
        - evidence: terraform google_dialogflow_intent
          immutable: [parentFollowupIntentName]
