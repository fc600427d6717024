external HTTP load balancer:
  - declare:
      vpc compute/v1:Network: {autoCreateSubnetworks: false}
      nodes compute/v1:Subnetwork: {region: us-central1, network: "${vpc.selfLink}", ipCidrRange: 10.0.0.0/24}
      probes compute/v1:Firewall:
        {network: "${vpc.selfLink}", sourceRanges: [130.211.0.0/22, 35.191.0.0/16], allowed: [{IPProtocol: tcp, ports: ["80"]}]}
      template compute/v1:InstanceTemplate:
        properties:
          machineType: e2-small
          disks: [{boot: true, initializeParams: {sourceImage: projects/debian-cloud/global/images/family/debian-12}}]
          networkInterfaces: [{subnetwork: "${nodes.selfLink}"}]
      group compute/v1:InstanceGroupManager:
        {instanceTemplate: "${template.selfLink}", targetSize: 2, namedPorts: [{name: http, port: 80}]}
      health compute/v1:HealthCheck: {type: HTTP, httpHealthCheck: {port: 80, requestPath: /healthz}}
      armor compute/v1:SecurityPolicy: {name: armor}
      web compute/v1:BackendService:
        name: web
        loadBalancingScheme: EXTERNAL_MANAGED
        portName: http
        healthChecks: ["${health.selfLink}"]
        backends: [{group: "${group.instanceGroup}", maxUtilization: 0.8}]
        securityPolicy: ${armor.selfLink}
      assets compute/v1:BackendBucket: {name: assets, bucketName: demo-assets}
      routes compute/v1:UrlMap: {defaultService: "${web.selfLink}"}
      redirect compute/v1:UrlMap: {name: redirect, defaultUrlRedirect: {httpsRedirect: true}}
      certificate compute/v1:SslCertificate: {type: MANAGED, managed: {domains: [example.com]}}
      tls compute/v1:SslPolicy: {name: tls, profile: MODERN}
      https compute/v1:TargetHttpsProxy: {urlMap: "${routes.selfLink}", sslCertificates: ["${certificate.selfLink}"]}
      http compute/v1:TargetHttpProxy: {urlMap: "${routes.selfLink}"}
      ip compute/v1:GlobalAddress: {}
      secure compute/v1:GlobalForwardingRule:
        {loadBalancingScheme: EXTERNAL_MANAGED, IPAddress: "${ip.address}", portRange: "443", target: "${https.selfLink}", labels: {app: web}}
      plain compute/v1:GlobalForwardingRule:
        {name: plain, loadBalancingScheme: EXTERNAL_MANAGED, IPAddress: "${ip.address}", portRange: "80", target: "${http.selfLink}"}
    holds: {web: {securityPolicy: "*/armor"}, secure: {portRange: 443-443, labels: {app: web}}}
  - set: {plain.portRange: 80-80}
    calls: []
  - set: {web.timeoutSec: 60, "web.backends[0].capacityScaler": 0}
    plan: ["update web backends[0].capacityScaler timeoutSec"]
    calls: [backendServices.patch]
    holds: {web: {timeoutSec: 60, backends: [{capacityScaler: 0}], securityPolicy: "*/armor"}}
  - drift: {web: {securityPolicy: null}}
    plan: [update web securityPolicy]
    calls: [backendServices.setSecurityPolicy]
    holds: {web: {securityPolicy: "*/armor"}}
  - set:
      routes.hostRules: [{hosts: [example.com], pathMatcher: site}]
      routes.pathMatchers: [{name: site, defaultService: "${web.selfLink}", pathRules: [{paths: [/static/*], service: "${assets.selfLink}"}]}]
    plan: [update routes hostRules pathMatchers]
    calls: [urlMaps.update]
    holds: {routes: {pathMatchers: [{pathRules: [{service: "*/backendBuckets/assets"}]}]}}
  - set: {http.urlMap: "${redirect.selfLink}"}
    plan: [update http urlMap]
    calls: [targetHttpProxies.setUrlMap]
    holds: {http: {urlMap: "*/redirect"}}
  - set: {https.sslPolicy: "${tls.selfLink}", https.quicOverride: ENABLE, https.httpKeepAliveTimeoutSec: 300}
    plan: [update https httpKeepAliveTimeoutSec quicOverride sslPolicy]
    calls: [targetHttpsProxies.patch]
    holds: {https: {sslPolicy: "*/tls", quicOverride: ENABLE, httpKeepAliveTimeoutSec: 300}}
  - set: {tls.minTlsVersion: TLS_1_2}
    plan: [update tls minTlsVersion]
    calls: [sslPolicies.patch]
    holds: {tls: {minTlsVersion: TLS_1_2, profile: MODERN}}
  - set: {certificate.managed.domains: [example.com, www.example.com]}
    plan: [replace certificate managed.domains, "update https sslCertificates[0]"]
    warns: until it is provisioned
    calls: [sslCertificates.insert, targetHttpsProxies.patch, sslCertificates.delete]
  - set: {health.type: TCP, health.httpHealthCheck: null, health.tcpHealthCheck: {port: 80}}
    plan: [update health httpHealthCheck tcpHealthCheck type]
    calls: [healthChecks.update]
    holds: {health: {type: TCP, httpHealthCheck: null, tcpHealthCheck: {port: 80}}}
  - set: {http.name: moved}
    plan: [replace http name, update plain target]
    calls: [targetHttpProxies.insert, globalForwardingRules.setTarget, targetHttpProxies.delete]
    holds: {plain: {target: "*/moved"}}
  - set: {plain.portRange: "8080"}
    plan: [replace plain portRange]
    warns: interrupts traffic
    calls: [globalForwardingRules.delete, globalForwardingRules.insert]
  - set: {web.securityPolicy: null}
    drop: [armor]
    plan: [update web securityPolicy, delete armor]
    calls: [backendServices.setSecurityPolicy, securityPolicies.delete]
    holds: {web: {securityPolicy: null}}

backend bucket:
  - declare:
      edge compute/v1:SecurityPolicy: {name: edge, type: CLOUD_ARMOR_EDGE}
      assets compute/v1:BackendBucket: {bucketName: demo-assets, edgeSecurityPolicy: "${edge.selfLink}"}
    calls: [securityPolicies.insert, backendBuckets.insert, setEdgeSecurityPolicy]
  - set: {assets.enableCdn: true, assets.cdnPolicy: {defaultTtl: 600}}
    plan: [update assets cdnPolicy enableCdn]
    calls: [backendBuckets.patch]
    holds: {assets: {enableCdn: true, cdnPolicy: {defaultTtl: 600}, edgeSecurityPolicy: "*/edge"}}

regional HTTPS load balancer:
  - declare:
      endpoints compute/v1:RegionNetworkEndpointGroup: {region: us-central1, networkEndpointType: SERVERLESS, cloudRun: {service: app}}
      app compute/v1:RegionBackendService:
        {region: us-central1, loadBalancingScheme: EXTERNAL_MANAGED, backends: [{group: "${endpoints.selfLink}"}]}
      routes compute/v1:RegionUrlMap: {region: us-central1, defaultService: "${app.selfLink}"}
      certificate compute/v1:RegionSslCertificate: {region: us-central1, certificate: first certificate, privateKey: "secret:first key"}
      tls compute/v1:RegionSslPolicy: {name: tls, region: us-central1, profile: RESTRICTED}
      https compute/v1:RegionTargetHttpsProxy:
        {region: us-central1, urlMap: "${routes.selfLink}", sslCertificates: ["${certificate.selfLink}"]}
      http compute/v1:RegionTargetHttpProxy: {region: us-central1, urlMap: "${routes.selfLink}"}
      front compute/v1:ForwardingRule:
        {region: us-central1, loadBalancingScheme: EXTERNAL_MANAGED, portRange: "443", target: "${https.selfLink}"}
    holds: {certificate: {privateKey: null}}
  - set: {endpoints.cloudRun.service: app-2}
    plan: [replace endpoints cloudRun.service, "update app backends[0].group"]
    calls: [regionNetworkEndpointGroups.insert, regionBackendServices.patch, regionNetworkEndpointGroups.delete]
  - set: {certificate.certificate: second certificate, certificate.privateKey: "secret:second key"}
    plan: [replace certificate certificate privateKey, "update https sslCertificates[0]"]
    calls: [regionSslCertificates.insert, regionTargetHttpsProxies.patch, regionSslCertificates.delete]
  - set: {https.sslPolicy: "${tls.selfLink}"}
    plan: [update https sslPolicy]
    calls: [regionTargetHttpsProxies.patch]
    holds: {https: {sslPolicy: "*/tls"}}
  - set: {routes.defaultService: null, routes.defaultUrlRedirect: {hostRedirect: example.com}}
    plan: [update routes defaultService defaultUrlRedirect]
    calls: [regionUrlMaps.update]
    holds: {routes: {defaultService: null}}

internal passthrough load balancer:
  - declare:
      health compute/v1:RegionHealthCheck: {region: us-central1, type: TCP, tcpHealthCheck: {port: 5432}}
      endpoints compute/v1:NetworkEndpointGroup:
        {networkEndpointType: GCE_VM_IP, network: global/networks/default, subnetwork: regions/us-central1/subnetworks/default}
      db compute/v1:RegionBackendService:
        {region: us-central1, loadBalancingScheme: INTERNAL, healthChecks: ["${health.selfLink}"], backends: [{group: "${endpoints.selfLink}"}]}
      front compute/v1:ForwardingRule:
        name: front
        region: us-central1
        loadBalancingScheme: INTERNAL
        backendService: ${db.selfLink}
        subnetwork: regions/us-central1/subnetworks/default
        ports: ["5432", "6432"]
  - set: {front.allowGlobalAccess: true, front.ports: ["6432", "5432"], front.labels: {app: db}}
    plan: [update front allowGlobalAccess labels.app]
    calls: [forwardingRules.patch, forwardingRules.setLabels]
    holds: {front: {allowGlobalAccess: true, labels: {app: db}}}
  - set: {health.checkIntervalSec: 10}
    plan: [update health checkIntervalSec]
    calls: [regionHealthChecks.update]
    holds: {health: {checkIntervalSec: 10, tcpHealthCheck: {port: 5432}}}
  - set: {front.ports: ["5432"]}
    plan: [replace front ports]

target pool:
  - declare:
      health compute/v1:HttpHealthCheck: {name: health, requestPath: /healthz}
      vm compute/v1:Instance:
        name: vm
        machineType: zones/us-central1-a/machineTypes/e2-small
        disks: [{boot: true, initializeParams: {sourceImage: projects/debian-cloud/global/images/family/debian-12}}]
        networkInterfaces: [{network: global/networks/default}]
      spare compute/v1:TargetPool: {name: spare, region: us-central1}
      pool compute/v1:TargetPool: {region: us-central1, healthChecks: ["${health.selfLink}"]}
      front compute/v1:ForwardingRule: {region: us-central1, portRange: "80", target: "${pool.selfLink}"}
  - set: {pool.instances: ["${vm.selfLink}"]}
    plan: [update pool instances]
    calls: [targetPools.addInstance]
    holds: {pool: {instances: ["*/instances/vm"]}}
  - set: {pool.backupPool: "${spare.selfLink}", pool.failoverRatio: 0.5}
    plan: [update pool backupPool failoverRatio]
    calls: [targetPools.setBackup]
    holds: {pool: {backupPool: "*/spare", failoverRatio: 0.5}}
  - set: {pool.healthChecks: null}
    plan: [update pool healthChecks]
    calls: [targetPools.removeHealthCheck]
    holds: {pool: {healthChecks: null}}
  - set: {pool.sessionAffinity: CLIENT_IP}
    plan: [replace pool sessionAffinity, update front target]
    calls: [targetPools.insert, forwardingRules.setTarget, targetPools.delete]

TCP and SSL proxies:
  - declare:
      blue compute/v1:BackendService: {name: blue, protocol: TCP}
      green compute/v1:BackendService: {name: green, protocol: TCP}
      certificate compute/v1:SslCertificate: {selfManaged: {certificate: a certificate, privateKey: "secret:a key"}}
      tcp compute/v1:TargetTcpProxy: {service: "${blue.selfLink}"}
      ssl compute/v1:TargetSslProxy: {service: "${blue.selfLink}", proxyHeader: PROXY_V1, sslCertificates: ["${certificate.selfLink}"]}
  - set: {tcp.service: "${green.selfLink}", tcp.proxyHeader: PROXY_V1}
    plan: [update tcp proxyHeader service]
    calls: [targetTcpProxies.setBackendService, targetTcpProxies.setProxyHeader]
    holds: {tcp: {service: "*/green", proxyHeader: PROXY_V1}}
  - set: {ssl.proxyHeader: null}
    plan: [update ssl proxyHeader]
    calls: [targetSslProxies.setProxyHeader]
    holds: {ssl: {proxyHeader: NONE}}
  - set: {certificate.selfManaged: {certificate: a newer certificate, privateKey: "secret:a newer key"}}
    plan: [replace certificate selfManaged.certificate selfManaged.privateKey, "update ssl sslCertificates[0]"]
    calls: [sslCertificates.insert, targetSslProxies.setSslCertificates, sslCertificates.delete]
