package readiness

import "github.com/purlin-iac/purlin/internal/value"

// Deployment is ready when every replica is new and available.
func Deployment(object value.Value) Verdict {
	want := number(object, "spec", "replicas")
	if object.Get("spec", "paused").Bool() {
		return observed(object)
	}
	return All(observed, failsOn("Progressing", "False"), reaches("updatedReplicas", want), reaches("availableReplicas", want),
		noSurplus)(object)
}

func noSurplus(object value.Value) Verdict {
	if extra := number(object, "status", "replicas") - number(object, "spec", "replicas"); extra > 0 {
		return pending("%d old replicas are still running", extra)
	}
	return Verdict{}
}

// ReplicaSet is ready when every replica is available. It serves a ReplicationController too.
func ReplicaSet(object value.Value) Verdict {
	return All(observed, reaches("availableReplicas", number(object, "spec", "replicas")), noSurplus)(object)
}

// StatefulSet is ready when every replica is, and those that its strategy updates are new.
func StatefulSet(object value.Value) Verdict {
	want := number(object, "spec", "replicas")
	updated := rolled(object, want-number(object, "spec", "updateStrategy", "rollingUpdate", "partition"))
	return All(observed, reaches("updatedReplicas", updated), reaches("readyReplicas", want), noSurplus)(object)
}

// DaemonSet is ready when its Pod is new and available on every node that should have one.
func DaemonSet(object value.Value) Verdict {
	want := number(object, "status", "desiredNumberScheduled")
	return All(observed, reaches("updatedNumberScheduled", rolled(object, want)), reaches("numberAvailable", want))(object)
}

func rolled(object value.Value, replicas int64) int64 {
	if object.Get("spec", "updateStrategy", "type").Text() == "OnDelete" {
		return 0
	}
	return replicas
}

// Job is ready when it is complete or suspended.
func Job(object value.Value) Verdict {
	if object.Get("spec", "suspend").Bool() {
		return Verdict{}
	}
	return All(failsOn("Failed", "True"), Condition("Complete", "True"))(object)
}

// Pod is ready when it says so, or has run to its end.
func Pod(object value.Value) Verdict {
	switch object.Get("status", "phase").Text() {
	case "Succeeded":
		return Verdict{}
	case "Failed":
		return Verdict{Reason: "the Pod has failed", Failed: true}
	}
	return Condition("Ready", "True")(object)
}

// Service is ready at once, unless it waits for a load balancer's address.
func Service(object value.Value) Verdict {
	if object.Get("spec", "type").Text() == "LoadBalancer" && object.Get("status", "loadBalancer", "ingress").IsZero() {
		return pending("the load balancer has no address yet")
	}
	return Verdict{}
}

// Secret is ready at once, unless it waits for the token of a service account.
func Secret(object value.Value) Verdict {
	if object.Get("type").Text() == "kubernetes.io/service-account-token" && object.Get("data", "token").IsZero() {
		return pending("the cluster has not filled in the service account's token yet")
	}
	return Verdict{}
}

// Definition is the rule of a CustomResourceDefinition.
func Definition(object value.Value) Verdict {
	return All(failsOn("NamesAccepted", "False"), Condition("Established", "True"))(object)
}

// Always is the rule of a kind that must not be waited for.
func Always(value.Value) Verdict { return Verdict{} }

func reaches(field string, want int64) Rule {
	return func(object value.Value) Verdict {
		if have := number(object, "status", field); have < want {
			return pending("%s is %d of %d", field, have, want)
		}
		return Verdict{}
	}
}
