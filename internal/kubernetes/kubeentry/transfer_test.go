package kubeentry

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/provider"
)

func TestObjectsOnDifferentClustersAreApart(t *testing.T) {
	on := func(cluster, authority string) provider.Object {
		return provider.Object{Private: record.Record{Cluster: cluster, Authority: authority}.Private()}
	}
	for name, tc := range map[string]struct {
		other provider.Object
		want  bool
	}{
		"a rotated authority":       {on("uid", "new"), false},
		"another uid":               {on("other", "ca"), true},
		"no uid, the same":          {on("ca", "ca"), false},
		"no uid, another authority": {on("new", "new"), true},
		"no cluster":                {provider.Object{}, false},
	} {
		if got := New().Transfer.Apart(on("uid", "ca"), tc.other); got != tc.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
