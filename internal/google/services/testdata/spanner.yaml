database:
  - declare:
      main spanner/v1:Instance: {instanceId: main, displayName: main, nodeCount: 1, config: projects/demo/instanceConfigs/regional-us-central1}
      app spanner/v1:Database:
        instanceId: ${main.instanceId}
        createStatement: CREATE DATABASE app
        extraStatements: [CREATE TABLE a]
        enableDropProtection: true
    calls: [instances.create, databases.create, databases.patch]
  - set: {app.extraStatements: [CREATE TABLE a, CREATE TABLE b, CREATE TABLE c]}
    plan: [update app extraStatements]
    calls: [databases.updateDdl, databases.updateDdl]
  # The fourth statement is run once, although the fifth fails.
  - set: {app.extraStatements: [CREATE TABLE a, CREATE TABLE b, CREATE TABLE c, CREATE TABLE d, CREATE TABLE a]}
    plan: [update app extraStatements]
    fails: already
  - set: {app.extraStatements: [CREATE TABLE a, CREATE TABLE b, CREATE TABLE c, CREATE TABLE d, CREATE TABLE e]}
    plan: [update app extraStatements]
    calls: [databases.updateDdl]
  - set: {"app.extraStatements[0]": CREATE TABLE z}
    fails: only grows at its end
    calls: []
  - set: {app.extraStatements: [CREATE TABLE a]}
    fails: only grows at its end
    calls: []
  - drop: [app]
    fails: enableDropProtection
  - set: {app.enableDropProtection: null}
    plan: [update app enableDropProtection]
    calls: [databases.patch]
  - drop: [app]
    calls: [databases.dropDatabase]
