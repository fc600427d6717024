version: 1
evidence: model-labelled from what the types are
holdings:
  none:
    - github_*_secret
    - github_*_secret_repositories
    - github_*_variable
    - github_*_permissions
    - github_app_installation_repositor*
    - github_branch_default
    - github_branch_protection*
    - github_issue_label
    - github_issue_labels
    - github_membership
    - github_organization_block
    - github_organization_ruleset
    - github_organization_webhook
    - github_repository_autolink_reference
    - github_repository_collaborator
    - github_repository_collaborators
    - github_repository_deploy_key
    - github_repository_environment_deployment_policy
    - github_repository_ruleset
    - github_repository_topics
    - github_repository_webhook
    - github_team_members
    - github_team_membership
    - github_team_repository
    - github_team_settings
    - github_user_gpg_key
    - github_user_ssh_key
locators:
  owner: [GITHUB_OWNER]
  base_url: [GITHUB_BASE_URL]
secrets: [token, app_auth]
importIds: # model-labelled from the forms of import that the provider takes
  github_issue_label: "{repository}:{name}"
  github_repository: "{name}"
