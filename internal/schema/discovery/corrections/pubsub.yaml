collections:
  projects.topics: {idPattern: &id '[a-zA-Z][-\w.~+%]{2,254}'}
  projects.subscriptions: {idPattern: *id}
  projects.schemas: {idPattern: *id}
