a project that the program makes:
  - declare:
      team cloudresourcemanager/v3:Folder: {parent: organizations/1234, displayName: Team}
      app cloudresourcemanager/v3:Project: {projectId: acme-app, parent: "${team.name}", labels: {team: web}}
      events pubsub/v1:Topic: {project: "${app.projectId}"}
    calls: [folders.create, projects.create, topics.create]
    holds: {projects/acme-app: {state: ACTIVE, labels: {team: web, purlin-emulator: null}}}
  - set: {app.displayName: The app}
    plan: [update app displayName]
    calls: [projects.patch]
  - drop: [events, app]
    holds: {projects/acme-app: {state: DELETE_REQUESTED}}
  - declare:
      again cloudresourcemanager/v3:Project: {projectId: acme-app}
    fails: acme-app
    calls: []
