holdings:
  evidence: judgment model-labelled
  data: [Instance, Issue, IssueComment, PullRequest, PullRequestComment, Repository]
  none: [BranchRule, Hook]
