environment:
  - declare:
      flow composer/v1:Environment:
        config: {softwareConfig: {imageVersion: composer-2-airflow-2, pypiPackages: {numpy: ">=2"}}}
    holds: {flow: {config: {softwareConfig: {imageVersion: composer-2.13.1-airflow-2.10.5}}}}
  - set: {flow.labels: {team: data}, flow.config.environmentSize: ENVIRONMENT_SIZE_MEDIUM, flow.config.softwareConfig.pypiPackages: {scipy: ">=1"}}
    plan: [update flow config.environmentSize config.softwareConfig.pypiPackages.numpy config.softwareConfig.pypiPackages.scipy labels.team]
    calls: [environments.patch, environments.patch, environments.patch]
    holds: {flow: {config: {environmentSize: ENVIRONMENT_SIZE_MEDIUM, softwareConfig: {pypiPackages: {numpy: null, scipy: ">=1"}}}}}
  - set: {flow.config.softwareConfig.imageVersion: composer-2.14.0-airflow-2.10.5}
    plan: [update flow config.softwareConfig.imageVersion]
    holds: {flow: {config: {softwareConfig: {imageVersion: composer-2.14.0-airflow-2.10.5}}}}
  - set: {flow.config.softwareConfig.imageVersion: composer-2.9.0-airflow-2.10.5}
    fails: can only rise
    calls: []
  - set: {flow.config.nodeConfig.serviceAccount: flow@demo.iam.gserviceaccount.com}
    plan: [replace flow config.nodeConfig.serviceAccount]
    warns: Airflow database
