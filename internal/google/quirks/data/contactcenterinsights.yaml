holdings:
  evidence: judgment model-labelled
  data: [AuthorizedViewSetAuthorizedViewConversationAssessmentNote, EncryptionKey, Note,
    Analysis, Assessment, AuthorizedViewSetAuthorizedViewAssessment, AuthorizedViewSetAuthorizedViewFeedbackLabel,
    Conversation, Dataset, DatasetFeedbackLabel, FeedbackLabel, Issue, IssueModel, QaQuestion, QaScorecard, Revision]
  none: [AnalysisRule, AssessmentRule, AuthorizedView, AuthorizedViewSet, AutoLabelingRule, Dashboard, PhraseMatcher,
    QaQuestionTag, View]
