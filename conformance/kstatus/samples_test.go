package kstatus_test

import (
	"fmt"
	"strings"
)

// sample is an object at generation 2, in YAML, with the verdict that Purlin must give.
type sample struct {
	name                   string
	want                   verdict
	spec, status, metadata string
}

func counts(observed, replicas, updated, available int) string {
	return fmt.Sprintf(
		"observedGeneration: %d, replicas: %d, fullyLabeledReplicas: %[2]d, updatedReplicas: %d, readyReplicas: %d, availableReplicas: %[4]d, ",
		observed, replicas, updated, available)
}

func nodes(desired, updated, available int) string {
	return fmt.Sprintf(
		"observedGeneration: 2, desiredNumberScheduled: %d, currentNumberScheduled: %[1]d, "+
			"updatedNumberScheduled: %d, numberReady: %d, numberAvailable: %[3]d",
		desired, updated, available)
}

// conditions takes each as its type, status and reason.
func conditions(each ...string) string {
	for i, text := range each {
		words := strings.Fields(text)
		each[i] = fmt.Sprintf("{type: %s, status: %q, reason: %s}", words[0], words[1], words[2])
	}
	return "conditions: [" + strings.Join(each, ", ") + "]"
}

func samples() map[string][]sample {
	return map[string][]sample{
		"apps/v1 Deployment": {
			{name: "new", want: waiting, spec: `replicas: 3, progressDeadlineSeconds: 600`},
			{
				name: "rolled out", want: ready, spec: `replicas: 3, progressDeadlineSeconds: 600`,
				status: counts(2, 3, 3, 3) + conditions("Progressing True NewReplicaSetAvailable", "Available True MinimumReplicasAvailable"),
			},
			{
				name: "not yet seen", want: waiting, spec: `replicas: 3, progressDeadlineSeconds: 600`,
				status: counts(1, 3, 3, 3) + conditions("Progressing True NewReplicaSetAvailable", "Available True MinimumReplicasAvailable"),
			},
			{
				name: "rolling", want: waiting, spec: `replicas: 3, progressDeadlineSeconds: 600`,
				status: counts(2, 4, 1, 3) + conditions("Progressing True ReplicaSetUpdated", "Available True MinimumReplicasAvailable"),
			},
			{
				name: "an old replica left", want: waiting, spec: `replicas: 3, progressDeadlineSeconds: 600`,
				status: counts(2, 4, 3, 3) + conditions("Progressing True ReplicaSetUpdated", "Available True MinimumReplicasAvailable"),
			},
			{
				name: "a replica down", want: waiting, spec: `replicas: 3, progressDeadlineSeconds: 600`,
				status: counts(2, 3, 3, 2) + conditions("Progressing True NewReplicaSetAvailable", "Available True MinimumReplicasAvailable"),
			},
			{
				name: "scaled to zero", want: ready, spec: `replicas: 0`,
				status: counts(2, 0, 0, 0) + conditions("Progressing True NewReplicaSetAvailable", "Available True MinimumReplicasAvailable"),
			},
			{
				name: "past its deadline", want: failed, spec: `replicas: 3, progressDeadlineSeconds: 600`,
				status: counts(2, 4, 1, 3) + conditions("Progressing False ProgressDeadlineExceeded"),
			},
			{
				name: "retried after its deadline", want: waiting, spec: `replicas: 3, progressDeadlineSeconds: 600`,
				status: counts(1, 4, 1, 3) + conditions("Progressing False ProgressDeadlineExceeded"),
			},
			{
				name: "cannot make replicas", want: failed, spec: `replicas: 3, progressDeadlineSeconds: 600`,
				status: counts(2, 0, 0, 0) + conditions("Progressing False ReplicaSetCreateError"),
			},
			{name: "paused", want: ready, spec: `replicas: 3, paused: true`, status: counts(2, 3, 0, 3)},
		},
		"apps/v1 ReplicaSet": {
			{name: "new", want: waiting, spec: `replicas: 3`},
			{name: "available", want: ready, spec: `replicas: 3`, status: counts(2, 3, 3, 3)},
			{name: "starting", want: waiting, spec: `replicas: 3`, status: counts(2, 3, 3, 1)},
			{name: "scaling down", want: waiting, spec: `replicas: 3`, status: counts(2, 5, 5, 5)},
			{name: "not yet seen", want: waiting, spec: `replicas: 3`, status: counts(1, 3, 3, 3)},
		},
		"v1 ReplicationController": {
			{name: "available", want: ready, spec: `replicas: 3`, status: counts(2, 3, 3, 3)},
			{name: "starting", want: waiting, spec: `replicas: 3`, status: counts(2, 3, 3, 1)},
		},
		"apps/v1 StatefulSet": {
			{name: "new", want: waiting, spec: `replicas: 3`},
			{name: "rolled out", want: ready, spec: `replicas: 3`, status: counts(2, 3, 3, 3) + `currentReplicas: 3`},
			{name: "starting", want: waiting, spec: `replicas: 3`, status: counts(2, 2, 2, 1)},
			{
				name: "rolling", want: waiting, spec: `replicas: 3`,
				status: counts(2, 3, 1, 3) + `currentReplicas: 2, currentRevision: a, updateRevision: b`,
			},
			{name: "scaling down", want: waiting, spec: `replicas: 3`, status: counts(2, 4, 4, 4) + `currentReplicas: 4`},
			{
				name: "partition rolled", want: ready, spec: `replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}`, status: counts(2, 3, 1, 3),
			},
			{
				name: "partition rolling", want: waiting, spec: `replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}`,
				status: counts(2, 3, 0, 3),
			},
			{name: "on delete, old", want: ready, spec: `replicas: 3, updateStrategy: {type: OnDelete}`, status: counts(2, 3, 0, 3)},
			{name: "on delete, unready", want: waiting, spec: `replicas: 3, updateStrategy: {type: OnDelete}`, status: counts(2, 3, 3, 1)},
		},
		"apps/v1 DaemonSet": {
			{name: "new", want: waiting},
			{name: "rolled out", want: ready, status: nodes(2, 2, 2)},
			{name: "rolling", want: waiting, status: nodes(2, 1, 2)},
			{name: "starting", want: waiting, status: nodes(2, 2, 1)},
			{name: "no nodes", want: ready, status: nodes(0, 0, 0)},
			{name: "on delete, old", want: ready, spec: `updateStrategy: {type: OnDelete}`, status: nodes(2, 0, 2)},
		},
		"batch/v1 Job": {
			{name: "new", want: waiting},
			{name: "running", want: waiting, status: `startTime: "2020-01-01T00:00:01Z", active: 1`},
			{name: "complete", want: ready, status: conditions("Complete True CompletionsReached")},
			{name: "failed", want: failed, status: conditions("Failed True BackoffLimitExceeded")},
			{name: "suspended", want: ready, spec: `suspend: true`, status: conditions("Suspended True JobSuspended")},
		},
		"batch/v1 CronJob": {
			{name: "new", want: ready},
		},
		"v1 Pod": {
			{name: "pending", want: waiting, status: `phase: Pending`},
			{name: "ready", want: ready, status: `phase: Running, ` + conditions("Ready True Up")},
			{name: "unready", want: waiting, status: `phase: Running, ` + conditions("Ready False ContainersNotReady")},
			{name: "succeeded", want: ready, status: `phase: Succeeded`},
			{name: "failed", want: failed, status: `phase: Failed`},
			{
				name: "crashing", want: waiting, status: `phase: Running, containerStatuses: [{name: a, state: {waiting: {reason: CrashLoopBackOff}}}]`,
			},
			{name: "unschedulable", want: waiting, status: `phase: Pending, ` + conditions("PodScheduled False Unschedulable")},
		},
		"v1 Service": {
			{name: "plain", want: ready, spec: `clusterIP: 10.0.0.1`},
			{name: "without an address", want: waiting, spec: `type: LoadBalancer, clusterIP: 10.0.0.1`},
			{
				name: "with an address", want: ready, spec: `type: LoadBalancer, clusterIP: 10.0.0.1`,
				status: `loadBalancer: {ingress: [{ip: 192.0.2.1}]}`,
			},
		},
		"v1 PersistentVolumeClaim": {
			{name: "bound", want: ready, status: `phase: Bound`},
			{name: "pending", want: ready, status: `phase: Pending`},
		},
		"v1 Node": {
			{name: "not ready", want: ready, status: conditions("Ready False KubeletNotReady")},
		},
		"apiextensions.k8s.io/v1 CustomResourceDefinition": {
			{name: "installing", want: waiting, status: conditions("Established False Installing")},
			{name: "established", want: ready, status: conditions("NamesAccepted True NoConflicts", "Established True InitialNamesAccepted")},
			{name: "name taken", want: failed, status: conditions("NamesAccepted False KindConflict")},
		},
		"example.test/v1 Gadget": {
			{name: "without a status", want: ready},
			{name: "not yet seen", want: waiting, status: `observedGeneration: 1`},
			{name: "seen", want: ready, status: `observedGeneration: 2`},
			{name: "ready", want: ready, status: conditions("Ready True Up")},
			{name: "not ready", want: waiting, status: conditions("Ready False Down")},
			{name: "unsure", want: waiting, status: conditions("Ready Unknown Checking")},
			{name: "reconciling", want: waiting, status: conditions("Reconciling True Working", "Ready True Up")},
			{name: "reconciled", want: ready, status: conditions("Reconciling False Idle", "Stalled False Idle")},
			{name: "stalled", want: failed, status: conditions("Stalled True BadSpec")},
			{name: "other conditions", want: ready, status: conditions("Synced False Later")},
			{name: "ready a generation ago", want: waiting, status: `conditions: [{type: Ready, status: "True", observedGeneration: 1}]`},
			{name: "stalled a generation ago", want: ready, status: `conditions: [{type: Stalled, status: "True", observedGeneration: 1}]`},
			{name: "being deleted", want: failed, metadata: `deletionTimestamp: "2020-01-02T00:00:00Z"`},
		},
	}
}
