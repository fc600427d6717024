# How to tell what people wrote from what the cluster made of it. The type Origins in origins.go explains each key.

controllerWords: [cainjector, controller, controllers, injector, operator, reconciler]
controllerNames:
  ["cert-manager*", cilium-agent, "external-secrets*", glbc, "istio.io/*", k3s, keda, manager, pilot-discovery, "purlin-patch-*"]
touchUpManagers: [kubectl-annotate, kubectl-edit, kubectl-label, kubectl-patch, kubectl-rollout, kubectl-set]

# From the functions SetDefaults_* in Kubernetes' pkg/apis/*/v1/defaults.go. The tests compare them with a real API server's.
defaults:
  ConfigMapVolumeSource: {defaultMode: 420}
  Container: {resources: {}, terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}
  CronJobSpec: {concurrencyPolicy: Allow, failedJobsHistoryLimit: 1, successfulJobsHistoryLimit: 3, suspend: false}
  CustomResourceDefinitionSpec: {conversion: {strategy: None}}
  DaemonSetSpec: {revisionHistoryLimit: 10, updateStrategy: {}}
  DaemonSetUpdateStrategy: {rollingUpdate: {}, type: RollingUpdate}
  DeploymentSpec: {progressDeadlineSeconds: 600, revisionHistoryLimit: 10, strategy: {}}
  DeploymentStrategy: {rollingUpdate: {}, type: RollingUpdate}
  DownwardAPIVolumeSource: {defaultMode: 420}
  GRPCAction: {service: ""}
  HTTPGetAction: {scheme: HTTP}
  HostPathVolumeSource: {type: ""}
  JobSpec: {completionMode: NonIndexed, manualSelector: false, podReplacementPolicy: TerminatingOrFailed, suspend: false}
  JobTemplateSpec: {metadata: {}}
  Namespace: {spec: {}}
  NamespaceSpec: {finalizers: [kubernetes]}
  NetworkPolicyPort: {protocol: TCP}
  ObjectFieldSelector: {apiVersion: v1}
  ObjectMeta: {annotations: {}, labels: {}}
  PersistentVolumeClaimSpec: {volumeMode: Filesystem}
  PersistentVolumeSpec: {volumeMode: Filesystem}
  PodSpec: {dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler, securityContext: {},
            terminationGracePeriodSeconds: 30}
  PodTemplateSpec: {metadata: {}}
  Probe: {failureThreshold: 3, periodSeconds: 10, successThreshold: 1, timeoutSeconds: 1}
  ProjectedVolumeSource: {defaultMode: 420}
  ResourceFieldSelector: {divisor: "0"}
  RollingUpdateDaemonSet: {maxSurge: 0, maxUnavailable: 1}
  RollingUpdateDeployment: {maxSurge: 25%, maxUnavailable: 25%}
  RollingUpdateStatefulSetStrategy: {maxUnavailable: 1, partition: 0}
  Secret: {type: Opaque}
  SecretVolumeSource: {defaultMode: 420}
  ServiceSpec: {allocateLoadBalancerNodePorts: true, externalTrafficPolicy: Cluster, internalTrafficPolicy: Cluster, sessionAffinity: None,
                type: ClusterIP}
  StatefulSetPersistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  StatefulSetSpec: {persistentVolumeClaimRetentionPolicy: {}, podManagementPolicy: OrderedReady, revisionHistoryLimit: 10, serviceName: "",
                    updateStrategy: {}}
  StatefulSetUpdateStrategy: {rollingUpdate: {}, type: RollingUpdate}

assigned:
  JobSpec: [selector]
  ObjectMeta: [finalizers]
  PersistentVolumeClaimSpec: [volumeName]
  PersistentVolumeSpec: [claimRef]
  ServicePort: [nodePort]
  ServiceSpec: [clusterIP, clusterIPs, healthCheckNodePort, ipFamilies, ipFamilyPolicy]

bookkeeping:
  - batch.kubernetes.io/controller-uid
  - batch.kubernetes.io/job-name
  - controller-uid
  - deprecated.daemonset.template.generation
  - kubectl.kubernetes.io/restartedAt
  - kubernetes.io/metadata.name
  - pv.kubernetes.io/bind-completed
  - pv.kubernetes.io/bound-by-controller
  - volume.beta.kubernetes.io/storage-provisioner
  - volume.kubernetes.io/selected-node
  - volume.kubernetes.io/storage-provisioner

references:
  backendRefs.name: Service
  certificateRefs.name: Secret
  configMap.name: ConfigMap
  configMapKeyRef.name: ConfigMap
  configMapRef.name: ConfigMap
  imagePullSecrets.name: Secret
  nodePublishSecretRef.name: Secret
  parentRefs.name: gateway.networking.k8s.io/Gateway
  persistentVolumeClaim.claimName: PersistentVolumeClaim
  secret.name: Secret
  secret.secretName: Secret
  secretKeyRef.name: Secret
  secretRef.name: Secret
  service.name: Service
  spec.gatewayClassName: gateway.networking.k8s.io/GatewayClass
  spec.ingressClassName: networking.k8s.io/IngressClass
  spec.priorityClassName: scheduling.k8s.io/PriorityClass
  spec.serviceAccountName: ServiceAccount
  spec.serviceName: Service
  spec.storageClassName: storage.k8s.io/StorageClass
  spec.volumeName: PersistentVolume
  tls.secretName: Secret
