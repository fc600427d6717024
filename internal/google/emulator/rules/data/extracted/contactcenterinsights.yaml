types:
  AuthorizedView:
    - evidence: discovery projects.locations.authorizedViewSets.authorizedViews.patch
      maskPaths: [conversationFilter, displayName]
  AuthorizedViewSet:
    - evidence: discovery projects.locations.authorizedViewSets.patch
      maskPaths: [displayName]
  Conversation:
    - evidence: discovery projects.locations.conversations.patch
      maskPaths: [agentId, callMetadata, dataSource.dialogflowSource.audioUri, dataSource.gcsSource.audioUri, expireTime, labels,
        languageCode, qualityMetadata, startTime, ttl]
  Dashboard:
    - evidence: discovery projects.locations.dashboards.patch
      maskPaths: [description, displayName, rootContainer]
  QaQuestion:
    - evidence: discovery projects.locations.qaScorecards.revisions.qaQuestions.patch
      maskPaths: [abbreviation, answerChoices, answerInstructions, order, questionBody, tags]
  QaScorecard:
    - evidence: discovery projects.locations.qaScorecards.patch
      maskPaths: [description, displayName]
