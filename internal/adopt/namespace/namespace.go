// Package namespace is the source behind `purlin adopt namespace`: what people have made in one namespace of a cluster.
package namespace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/adopt/survey"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// Find searches a namespace on the stack's cluster.
func Find(ctx context.Context, w *workspace.Workspace, name string, filter survey.Filter) (adopt.Estate, error) {
	if err := filter.Check(); err != nil {
		return adopt.Estate{}, err
	}
	result, err := survey.Run(ctx, w, survey.Request{Package: schema.Kubernetes, Scope: name, Filter: filter})
	if err != nil {
		return adopt.Estate{}, err
	}
	if len(result.Refusals) == 0 { // an API that is down may have the type
		if err := filter.CheckTypes(result.Types); err != nil {
			return adopt.Estate{}, err
		}
	}
	estate := result.Estate("the namespace "+name, w.Stack.Project, w.Stack.Name)
	leaveReleases(&estate)
	estate.Warnings = append(estate.Warnings, warnOfOtherStores(result)...)
	return estate, nil
}

// leaveReleases takes out Helm's releases, since a cluster does not know where their charts came from.
func leaveReleases(estate *adopt.Estate) {
	const reason = "Helm installed it, and does not record where the chart came from; declare it with kube.NewChart and the values of " +
		"`helm get values -n %s %s`, and the next plan takes it over"
	estate.Objects = slices.DeleteFunc(estate.Objects, func(found adopt.Found) bool {
		if found.Token == goal.ChartRelease {
			namespace, name, _ := strings.Cut(found.ID, "/")
			estate.LeftOut = append(estate.LeftOut, adopt.LeftOut{
				Address: found.Address, Type: found.Token, Reason: fmt.Sprintf(reason, namespace, name),
			})
		}
		return found.Token == goal.ChartRelease
	})
}

// warnOfOtherStores is about objects that some stack made. Its state may be lost, which is a reason to adopt, or just kept elsewhere.
func warnOfOtherStores(result survey.Result) []string {
	var ids []string
	for _, seen := range result.Unmanaged {
		if !seen.Body.At(meta.AnnotationPath(meta.CreationAnnotation)).IsNull() {
			ids = append(ids, seen.ID)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Purlin made %d of these objects, such as %s, but no stack in this store has them; "+
		"if a stack in another store does, take them out of one of the two with `purlin state rm`", len(ids), ids[0])}
}
