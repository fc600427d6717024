all: {evidence: terraform google_dialogflow_cx_agent, regionalHost: "{region}-dialogflow"}

holdings:
  evidence: judgment model-labelled
  data: [EncryptionKey, EssentialsAgent,
    Agent, AgentDocument, AgentKnowledgeBase, CompanionAgent, Conversation, ConversationDataset, ConversationModel, Document,
    Evaluation, Experiment, Flow, GeneratorEvaluation, GlobalConversation, GlobalConversationModel, GlobalDocument,
    GlobalKnowledgeBase, GlobalVersion, KnowledgeBase, Playbook, PlaybookVersion, ToolVersion, Version]
  none: [Context, ConversationProfile, EntityType, Environment, EnvironmentSessionEntityType, EnvironmentUserContext,
    EnvironmentUserSessionEntityType, Example, FlowTransitionRouteGroup, Generator, GlobalContext, GlobalConversationProfile,
    GlobalEntityType, GlobalEnvironment, GlobalIntent, GlobalParticipant, Intent, Page, Participant,
    ProjectAgentEnvironmentUserSessionContext, ProjectAgentEnvironmentUserSessionEntityType, ProjectAgentSessionEntityType,
    SecuritySetting, SessionEntityType, SipTrunk, TestCase, Tool, TransitionRouteGroup, Webhook]
