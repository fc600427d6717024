projectName: true
kinds:
  services:
    fixtures:
      - match: 'projects/[^/]+/services/[-a-z0-9.]+\.googleapis\.com'
        body: {name: '{name|projectNumber}', parent: '{parent|projectNumber}', config.name: '{id}', state: DISABLED}
    methods:
      enable: {set: {state: ENABLED}}
      disable: {set: {state: DISABLED}}
