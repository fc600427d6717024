a dashboard is sent whole:
  - declare:
      board monitoring/v1:Dashboard: {displayName: a, gridLayout: {columns: 2}}
  - set: {board.displayName: b}
    plan: [update board displayName]
    holds: {board: {displayName: b, gridLayout: {columns: "2"}}}

a metric is described again by its create:
  - declare:
      depth monitoring/v3:MetricDescriptor: {type: depth, metricKind: GAUGE, valueType: INT64, description: a}
  - set: {depth.description: b}
    plan: [update depth description]
    calls: [metricDescriptors.create]
    holds: {depth: {description: b, metricKind: GAUGE}}
  - set: {depth.valueType: DOUBLE}
    plan: [replace depth valueType]

a field outside the mask's list:
  - declare:
      net vmwareengine/v1:NetworkPolicy: {location: us-central1, edgeServicesCidr: 10.0.0.0/26}
  - set: {net.edgeServicesCidr: 10.0.1.0/26}
    plan: [update net edgeServicesCidr]
  - set: {net.description: edge}
    fails: no known way to change it
