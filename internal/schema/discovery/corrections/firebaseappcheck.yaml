collections:
  projects.apps.debugTokens: {id: server}
