package kubeentry

import (
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/kubernetes/helm"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/provider"
)

// onDifferentClusters goes by the clusters' uids, or by their authorities if a record has no uid.
func onDifferentClusters(a, b provider.Object) bool {
	first, second := record.Read(a.Private), record.Read(b.Private)
	if first.Cluster == "" || second.Cluster == "" {
		return false
	}
	if first.Cluster == first.Authority || second.Cluster == second.Authority {
		return first.Authority != second.Authority
	}
	return first.Cluster != second.Cluster
}

func copyChartPins(from, to string, objects []provider.Stored) (warnings []string, err error) {
	for _, stored := range objects {
		if stored.URN.Type() != goal.ChartRelease {
			continue
		}
		release := stored.Object.Inputs
		more, err := helm.CopyPins(from, to, release["chart"].Text(), release["version"].Text())
		if err != nil {
			return nil, err
		}
		warnings = append(warnings, more...)
	}
	return warnings, nil
}
