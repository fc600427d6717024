types:
  Repository:
    evidence: terraform google_dataform_repository
    exclusive:
      - [gitRemoteSettings.authenticationTokenSecretVersion, gitRemoteSettings.gitRepositoryLink,
        gitRemoteSettings.sshAuthenticationConfig]
    also:
      - evidence: discovery Repository.containingFolder
        createOnly: [containingFolder]
