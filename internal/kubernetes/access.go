package kubernetes

import (
	"cmp"
	"context"

	"github.com/purlin-iac/purlin/internal/kubernetes/address"
	"github.com/purlin-iac/purlin/internal/kubernetes/cluster"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
)

// Access is what package chart needs of a provider besides its contract.
type Access struct{ checker *checker }

// Access returns the way to p's cluster.
func (p *Provider) Access() Access { return Access{p.checker} }

// Cluster is the one that the provider's settings select.
func (a Access) Cluster() *cluster.Cluster { return a.checker.cluster }

// DefaultNamespace returns where a new object goes if it names none. It is empty while that is unknown.
func (a Access) DefaultNamespace(client *kubeapi.Client) string {
	if a.checker.namespace.IsUnknown() {
		return ""
	}
	return cmp.Or(a.checker.namespace.Text(), client.Namespace)
}

// Address returns where an object of a type would be. It fails for a kind that nothing defines yet.
func (a Access) Address(ctx context.Context, token, namespace, name string) (address.Address, error) {
	found, err := a.checker.kinds.Find(ctx, token, record.Record{})
	if err != nil {
		return address.Address{}, err
	}
	addr := found.Address()
	addr.Name, addr.Aggregated = name, found.Aggregated
	if addr.Namespaced {
		addr.Namespace = namespace
	}
	return addr, nil
}
