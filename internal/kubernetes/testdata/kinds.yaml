# The least input for each built-in kind. NS is the test's namespace.
admissionregistration.k8s.io/v1:MutatingWebhookConfiguration: {}
admissionregistration.k8s.io/v1:ValidatingAdmissionPolicy:
  spec:
    matchConstraints: {resourceRules: [{apiGroups: [none.test], apiVersions: [v1], operations: [CREATE], resources: [things]}]}
    validations: [{expression: "true"}]
admissionregistration.k8s.io/v1:ValidatingAdmissionPolicyBinding: {spec: {policyName: none, validationActions: [Audit]}}
admissionregistration.k8s.io/v1:ValidatingWebhookConfiguration: {}
apiextensions.k8s.io/v1:CustomResourceDefinition:
  metadata: {name: things.NS.test}
  spec:
    group: NS.test
    scope: Cluster
    names: {kind: Thing, plural: things}
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: number, default: 1.5}}}}}]
apiregistration.k8s.io/v1:APIService:
  metadata: {name: v1.local.NS.test}
  spec: {group: local.NS.test, version: v1, groupPriorityMinimum: 1, versionPriority: 1}
apps/v1:ControllerRevision: {revision: 1, data: {any: [thing]}}
apps/v1:DaemonSet: &workload
  spec:
    selector: {matchLabels: {app: a}}
    template: &template
      metadata: {labels: {app: a}}
      spec: &pod
        containers: &containers
        - name: main
          image: none
          ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]
          env: [{name: EMPTY, value: ""}]
          resources: {requests: {cpu: 1000m, memory: 1024Mi}}
        volumes: [{name: scratch, emptyDir: {}}]
apps/v1:Deployment: *workload
apps/v1:ReplicaSet: *workload
apps/v1:StatefulSet:
  spec:
    selector: {matchLabels: {app: a}}
    template: *template
    volumeClaimTemplates:
    - metadata: {name: data}
      spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}
autoscaling/v1:HorizontalPodAutoscaler: &autoscaler {spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: none}}}
autoscaling/v2:HorizontalPodAutoscaler: *autoscaler
batch/v1:Job: &job {spec: {template: {spec: {restartPolicy: Never, containers: *containers}}}}
batch/v1:CronJob: {spec: {schedule: 0 0 1 1 *, suspend: true, jobTemplate: *job}}
certificates.k8s.io/v1:CertificateSigningRequest: {spec: {signerName: none.test/signer, usages: [client auth], request: SIGNING_REQUEST}}
coordination.k8s.io/v1:Lease: {spec: {holderIdentity: me, renewTime: "2020-01-01T01:00:00.000000+01:00"}}
core/v1:ConfigMap: {data: {empty: ""}}
core/v1:Endpoints: {subsets: [{addresses: [{ip: 192.0.2.2}, {ip: 192.0.2.1}], ports: [{port: 80}]}]}
core/v1:Event: {involvedObject: {namespace: NS}}
core/v1:LimitRange: {spec: {limits: [{type: Container, max: {cpu: 8000m}}]}}
core/v1:Namespace: {}
core/v1:Node: {spec: {unschedulable: false}}
core/v1:PersistentVolume: {spec: {accessModes: [ReadOnlyMany], capacity: {storage: 1}, csi: {driver: none.test, volumeHandle: h}}}
core/v1:PersistentVolumeClaim: {spec: *claim}
core/v1:Pod: {spec: *pod}
core/v1:PodTemplate: {template: *template}
core/v1:ReplicationController: {spec: {template: *template}}
core/v1:ResourceQuota: {spec: {hard: {pods: 1000}}}
core/v1:Secret: {stringData: {a: b, empty: ""}}
core/v1:Service: {spec: {type: NodePort, ports: [{port: 80}]}}
core/v1:ServiceAccount: {automountServiceAccountToken: false}
discovery.k8s.io/v1:EndpointSlice: {addressType: IPv4, endpoints: [{addresses: [192.0.2.1]}]}
events.k8s.io/v1:Event:
  {eventTime: "2020-01-01T00:00:00.000000Z", type: Normal, action: a, reason: r, reportingController: c, reportingInstance: i, regarding: {namespace: NS}}
flowcontrol.apiserver.k8s.io/v1:FlowSchema: {spec: {priorityLevelConfiguration: {name: global-default}}}
flowcontrol.apiserver.k8s.io/v1:PriorityLevelConfiguration: {spec: {type: Limited, limited: {limitResponse: {type: Reject}}}}
networking.k8s.io/v1:IPAddress: {metadata: {name: 192.0.2.7}, spec: {parentRef: {resource: things, name: t}}}
networking.k8s.io/v1:Ingress: {spec: {defaultBackend: {service: {name: s, port: {number: 80}}}}}
networking.k8s.io/v1:IngressClass: {spec: {controller: none.test/c}}
networking.k8s.io/v1:NetworkPolicy: {spec: {podSelector: {}, ingress: [{}]}}
networking.k8s.io/v1:ServiceCIDR: {spec: {cidrs: [10.96.5.0/24]}}
node.k8s.io/v1:RuntimeClass: {handler: h}
policy/v1:PodDisruptionBudget: {spec: {maxUnavailable: 10%}}
rbac.authorization.k8s.io/v1:ClusterRole: &role {rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}
rbac.authorization.k8s.io/v1:ClusterRoleBinding: &binding
  {roleRef: {apiGroup: "", kind: ClusterRole, name: none}, subjects: [{kind: User, name: nobody}]}
rbac.authorization.k8s.io/v1:Role: *role
rbac.authorization.k8s.io/v1:RoleBinding: *binding
resource.k8s.io/v1:DeviceClass: {spec: {}}
resource.k8s.io/v1:ResourceClaim: &devices {spec: {devices: {requests: [{name: r, exactly: {deviceClassName: c}}]}}}
resource.k8s.io/v1:ResourceClaimTemplate: {spec: *devices}
resource.k8s.io/v1:ResourceSlice: {spec: {driver: none.test, allNodes: true, pool: {name: p, generation: 0, resourceSliceCount: 1}}}
scheduling.k8s.io/v1:PriorityClass: {value: 1}
storage.k8s.io/v1:CSIDriver: {spec: {}}
storage.k8s.io/v1:CSINode: {spec: {drivers: []}}
storage.k8s.io/v1:CSIStorageCapacity: {storageClassName: c}
storage.k8s.io/v1:StorageClass: {provisioner: none.test/p}
storage.k8s.io/v1:VolumeAttachment: {spec: {attacher: none.test, nodeName: none, source: {persistentVolumeName: none}}}
storage.k8s.io/v1:VolumeAttributesClass: {driverName: none.test, parameters: {a: b}}
