types:
  AuthorizedView:
    evidence: discovery projects.locations.authorizedViewSets.authorizedViews.patch
    update: {paths: [conversationFilter, displayName]}
  AuthorizedViewSet:
    evidence: discovery projects.locations.authorizedViewSets.patch
    update: {paths: [displayName]}
  Conversation:
    evidence: discovery projects.locations.conversations.patch
    update:
      paths: [dataSource.dialogflowSource.audioUri, dataSource.gcsSource.audioUri, agentId, callMetadata, expireTime, labels,
        languageCode, qualityMetadata, startTime, ttl]
  Dashboard:
    evidence: discovery projects.locations.dashboards.patch
    update: {paths: [description, displayName, rootContainer]}
  QaQuestion:
    evidence: discovery projects.locations.qaScorecards.revisions.qaQuestions.patch
    update: {paths: [abbreviation, answerChoices, answerInstructions, order, questionBody, tags]}
  QaScorecard:
    evidence: discovery projects.locations.qaScorecards.patch
    update: {paths: [description, displayName]}
  Revision:
    evidence: terraform google_contact_center_insights_qa_scorecard_revision
    outputOnly: [snapshot]
